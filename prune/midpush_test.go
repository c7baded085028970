package prune

import (
	"strings"
	"testing"
	"time"
)

func TestWarnsOfWhatStaysOnlyAsAPossiblePush(t *testing.T) {
	for name, c := range map[string]scenario{
		"no other rule keeps it": {func(*fixture) {}, "1 untagged image(s) are kept only because they are under 5 minutes old"},
		"it is in use":           {func(f *fixture) { f.mention(host + "/other/app@" + digestOf("X").String()) }, ""},
		"it is young anyway":     {func(f *fixture) { f.policy.KeepYoungerThan = five().policy.KeepYoungerThan }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			f.policy.KeepYoungerThan = 0
			f.image("shop/api", "X", time.Minute)
			c.build(f)
			got, _, _ := strings.Cut(strings.Join(f.review().Warnings(), ""), ",")
			if warned := strings.Contains(strings.Join(f.review().Warnings(), ""), "part of a push"); got != c.want || warned != (c.want != "") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
