package prune

import (
	"strings"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestWarningsLeaveOutOnlyWhatIsSurelyAboutOtherStreams(t *testing.T) {
	untagged := func(f *fixture) {
		f.image("blog/web", "U", oneDay)
		f.use(pinTo("blog/web", "U"))
	}
	use := func(text string) func(*fixture) { return func(f *fixture) { f.use(text) } }
	pin := func(ref string) func(*fixture) { return func(f *fixture) { f.pin(ref) } }
	for name, c := range map[string]struct {
		build             func(*fixture)
		inRun, inExplains bool
	}{
		"an image of another stream cannot be pulled": {untagged, false, false},
		"a pin of another stream matches nothing":     {pin("blog/web:v9"), false, false},
		"a pin of this stream matches nothing":        {pin("shop/api:v9"), true, true},
		"a pin names no stream":                       {pin("shpo/api:latest"), true, true},
		"an invalid reference to another stream":      {use(host + "/blog/Web:${V}"), false, false},
		"an invalid reference to this stream":         {use(host + "/shop/API:${V}"), true, true},
		"an invalid reference to any stream":          {use(host + "/shop/${APP}:1"), true, true},
		"a kind was not read": {func(f *fixture) {
			f.Kinds = []model.KindStatus{{Resource: "pods", State: model.KindFailed}}
		}, true, true},
	} {
		f := five()
		f.push("blog/web:latest", "W", oneDay)
		c.build(f)
		whole := f.review()
		if len(whole.Warnings()) != 1 {
			t.Fatalf("%s: a review of everything warns %q", name, whole.Warnings())
		}
		f.policy.Include = []model.Glob{"shop/*"}
		run, explain := f.review().Warnings(), whole.WarningsAbout([]Entry{f.entry(t, whole, "A")})
		if (len(run) > 0) != c.inRun || (len(explain) > 0) != c.inExplains {
			t.Errorf("%s: a run of shop warns %q, and explain %q", name, strings.Join(run, "; "), strings.Join(explain, "; "))
		}
	}
}
