package prune

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

// waiting is shop/api after a run, an hour ago, removed commit-1 and commit-2
// and left C1 and C2. X is an untagged image of another stream.
func waiting() *fixture {
	f := newFixture()
	f.commits()
	f.policy.Rules = nil
	f.Streams[0].Tags = f.Streams[0].Tags[2:]
	f.image("blog/web", "X", oneDay)
	return f
}

// record notes that a journal knows which image a tag of shop/api named.
func (f *fixture) record(tag, label string) *model.RemovedRevision {
	f.Removed = append(f.Removed, model.RemovedRevision{
		Stream: streamName("shop/api"), Tag: tag, Digest: digestOf(label), Newest: true, AsOf: today.Add(-3 * time.Hour),
	})
	return &f.Removed[len(f.Removed)-1]
}

func (f *fixture) pin(ref string) { f.policy.Pins = append(f.policy.Pins, model.Pin{Ref: ref}) }

func TestARemovedTagKeepsItsImage(t *testing.T) {
	const commit1, keepsNone, keepsC1, keepsBoth = host + "/shop/api:commit-1", "| C1 C2 X", "| C2 X", "| X"
	for name, c := range map[string]struct {
		need              func(*fixture)
		unknown, recorded string
	}{
		"nothing":             {func(*fixture) {}, keepsNone, keepsNone},
		"a workload":          {func(f *fixture) { f.use(commit1) }, keepsBoth, keepsC1},
		"a mention":           {func(f *fixture) { f.mention(commit1) }, keepsBoth, keepsC1},
		"a rollback target":   {func(f *fixture) { f.use(commit1).User.Phase = model.Dormant }, keepsBoth, keepsC1},
		"a trigger":           {func(f *fixture) { f.useAs(model.StreamTag, "api:commit-1") }, keepsBoth, keepsC1},
		"a missing request":   {func(f *fixture) { f.useAs(model.WholeStream, commit1) }, keepsBoth, keepsC1},
		"every tag":           {func(f *fixture) { f.useAs(model.EveryTag, "api") }, keepsBoth, keepsBoth},
		"a pin":               {func(f *fixture) { f.pin("shop/api:commit-1") }, keepsBoth, keepsC1},
		"a pattern":           {func(f *fixture) { f.pin("shop/api:commit-[13]") }, keepsBoth, keepsC1},
		"an expired pin":      {func(f *fixture) { f.pin("shop/api:commit-1"); f.policy.Pins[0].Until = today.Add(-2 * oneDay) }, keepsNone, keepsNone},
		"a pin on a live tag": {func(f *fixture) { f.pin("shop/api:commit-3") }, keepsNone, keepsNone},
		"a pin by digest":     {func(f *fixture) { f.pin("shop/api@" + digestOf("C1").String()) }, keepsC1, keepsC1},
		"a live tag":          {func(f *fixture) { f.use(host + "/shop/api:commit-3") }, keepsNone, keepsNone},
		"an unrecorded tag":   {func(f *fixture) { f.use(host + "/shop/api:other") }, keepsBoth, keepsBoth},
		"a record":            {func(f *fixture) { f.use(commit1).Strength = model.Record }, keepsNone, keepsNone},
		"an old finished pod": {func(f *fixture) { f.use(commit1).User.Phase = model.Finished }, keepsNone, keepsNone},
		"a public namesake":   {func(f *fixture) { f.use("quay.io/shop/api:commit-1") }, keepsNone, keepsC1},
		"an emptied tag":      {func(f *fixture) { f.tagNamed("shop/api:commit-1"); f.use(commit1) }, keepsBoth, keepsC1},
		"a tag that is back":  {func(f *fixture) { f.tag("shop/api:commit-1", "C3", oneDay); f.pin("shop/api:commit-[1]") }, keepsBoth, keepsNone},
		"a later push":        {func(f *fixture) { f.image("shop/api", "N", 2*time.Hour); f.use(commit1) }, keepsBoth, keepsC1},
		"a deleted stream":    {func(f *fixture) { f.Streams = nil; f.use(commit1) }, keepsBoth, "| C2 C3 C4 X"},
		"a trigger on a deleted stream": {
			func(f *fixture) { f.Streams = nil; f.useAs(model.StreamTag, "api:commit-1") }, keepsBoth, "| C2 C3 C4 X",
		},
		"an image that is an old revision too": {
			func(f *fixture) {
				f.tag("shop/api:v1", "C1", 9*oneDay)
				f.history("shop/api:v1", "D E F")
				f.use(commit1)
			}, "C1 | C1 X", keepsC1,
		},
	} {
		for _, recorded := range []bool{false, true} {
			t.Run(name+map[bool]string{true: ", recorded"}[recorded], func(t *testing.T) {
				f, want := waiting(), c.unknown
				if recorded {
					f.record("commit-1", "C1")
					f.record("commit-2", "C2")
					f.record("commit-1", "C2").Newest = false
					want = c.recorded
				}
				c.need(f)
				f.expect(t, f.review(), want)

				unneeded := f.snapshot()
				unneeded.References = nil
				approval := Approve(New(unneeded, model.DefaultPolicy()).Plan())
				f.expect(t, approval.Narrow(f.snapshot(), f.policy), want)
				checked, _ := approval.Settle(f.snapshot(), f.policy, nil)
				if _, images, _ := strings.Cut(want, "| "); !strings.HasPrefix(want, "C1") && f.outcome(checked) != "| "+images {
					t.Errorf("a run deletes %q, want %q", f.outcome(checked), want)
				}
			})
		}
	}
}

func TestARemovedTagIsExplained(t *testing.T) {
	use := func(f *fixture) { f.use(host + "/shop/api:commit-1") }
	pin := func(f *fixture) { f.pin("shop/api:commit-1") }
	for name, c := range map[string]struct {
		need         func(*fixture)
		recorded     bool
		found        int
		verdict      model.Verdict
		why, warning string
	}{
		"a workload":           {use, false, 2, model.VerdictMentioned, "no plan or journal", "deployment/user-0 in shop asks for it"},
		"a workload, recorded": {use, true, 1, model.VerdictInUse, "shop/api:commit-1 named this image", "cannot be pulled"},
		"a pin":                {pin, false, 2, model.VerdictMentioned, "no plan or journal", "the pin shop/api:commit-1 asks for it"},
		"a pin, recorded":      {pin, true, 1, model.VerdictPinned, "shop/api:commit-1 named this image", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := waiting()
			if c.recorded {
				f.record("commit-1", "C1")
			}
			target := model.Target{Stream: streamName("shop/api"), Tag: "commit-1"}
			if found := f.review().Find(target); len(found) != 0 {
				t.Errorf("with no need, the tag leads to %v", found)
			}
			c.need(f)
			r := f.review()
			e := f.entry(t, r, "C1")
			if found := r.Find(target); len(found) != c.found || !slices.Contains(found, e) {
				t.Errorf("the tag leads to %v", found)
			}
			x := r.Explain(e)
			why := x.Reasons[0].Detail
			for _, user := range x.Reasons[0].UsedBy {
				why += strings.Join(user.Via, " ")
			}
			if x.Verdict != c.verdict || !strings.Contains(why, c.why) {
				t.Errorf("it is %s: %+v", x.Verdict, x.Reasons)
			}
			if warnings := r.Warnings(); len(warnings) != min(1, len(c.warning)) || !strings.Contains(strings.Join(warnings, ""), c.warning) {
				t.Errorf("the warnings are %q", warnings)
			}
			if r.Toggle(e) == c.recorded {
				t.Error("a guess, and only a guess, can be overruled")
			}
			if !c.recorded {
				f.expect(t, Approve(r.Plan()).Narrow(f.snapshot(), f.policy), "| C1 X")
			}
		})
	}
}
