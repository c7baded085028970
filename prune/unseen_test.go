package prune

import (
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

func TestUnseenNeeds(t *testing.T) {
	stock := func(f *fixture, text string) *model.Reference { ref := f.use(text); ref.Stock = true; return ref }
	pod := func(f *fixture, text, runs string) {
		user := stock(f, text).User
		f.useAs(model.ImageID, pinTo("shop/api", runs)).User = user
	}
	for name, c := range map[string]scenario{
		"nothing":                   {func(*fixture) {}, ""},
		"a user that oc sees":       {func(f *fixture) { stock(f, pinTo("shop/api", "A")) }, ""},
		"a user that it cannot see": {func(f *fixture) { f.use(pinTo("shop/api", "A")); stock(f, pinTo("shop/api", "A")) }, "A"},
		"the newest revision":       {func(f *fixture) { f.mention(host + "/shop/api") }, "E"},
		"a pod that names a tag":    {func(f *fixture) { pod(f, host+"/shop/api:latest", "E") }, "E"},
		"a pod that names a digest": {func(f *fixture) { pod(f, pinTo("shop/api", "A"), "A") }, ""},
		"a lost pod":                {func(f *fixture) { stock(f, pinTo("shop/api", "A")).User.Phase = model.Lost }, "A"},
		"another cluster's":         {func(f *fixture) { stock(f, pinTo("shop/api", "A")).User.Source = "edge" }, "A"},
		"a record":                  {func(f *fixture) { f.use(pinTo("shop/api", "A")).Strength = model.Record }, ""},
		"a platform of an index": {func(f *fixture) {
			f.image("shop/api", "arm", oneDay)
			f.index("shop/api", "I", oneDay, "arm")
			f.tag("shop/api:multi", "I", oneDay)
			stock(f, pinTo("shop/api", "arm"))
		}, "I"},
		"another stream": {func(f *fixture) { f.tag("prod/api:live", "A", oneDay).Source = host + "/shop/api@" }, "A"},
		"pins": {func(f *fixture) {
			f.policy.Pins = []model.Pin{{Ref: "shop/api:latest"}, {Ref: digestOf("A").String(), Until: today.Add(-9 * oneDay)}}
			f.stream("shop/api").Keep = digestOf("B").String()
		}, "B E"},
		"a higher count": {func(f *fixture) { f.policy.KeepTagRevisions = 4; f.push("shop/api:v1", "V", oneDay) }, "B C D E"},
		"a higher age":   {func(f *fixture) { f.policy.KeepYoungerThan = model.Duration(2*oneDay + time.Hour) }, "E"},
		"the same age":   {func(f *fixture) { f.stream("shop/api").Created = today }, ""},
		"an exclusion":   {func(f *fixture) { f.policy.Exclude = []model.Glob{"shop"} }, "A B C D E"},
		"a narrow run":   {func(f *fixture) { f.policy.Include = []model.Glob{"blog"} }, ""},
		"a suspended ImagePruner that keeps less": {func(f *fixture) {
			f.Pruner = &model.ScheduledPruner{Suspended: true, KeepTagRevisions: 0, KeepYoungerThan: model.Duration(time.Hour)}
			f.push("shop/api:v1", "V", oneDay)
		}, "C D E V"},
	} {
		f := five()
		c.build(f)
		var digests []model.Digest
		for need := range f.review().UnseenNeeds() {
			digests = append(digests, need.Digest)
		}
		if got := f.names(seq.Distinct(digests)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
