package suggest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/suggest/suggesttest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const (
	day = 24 * time.Hour
	mib = 1 << 20
)

// busy has 40 commits in each of two streams, 12 pull requests, 5 releases, and 3 revisions of latest.
func busy() *suggesttest.Cluster {
	c := suggesttest.NewCluster()
	c.Push("ci/runner", suggesttest.Hashes("%s", 7, 40)...)
	c.Push("ci/builder", suggesttest.Hashes("%s", 7, 40)...)
	c.Push("shop/api", slices.Concat(suggesttest.Series("pr-%d", 1, 12), suggesttest.Series("v1.%d.0", 0, 5), []string{"latest", "latest", "latest"})...)
	return c
}

func lines(ways []Way) []string {
	return seq.MapSlice(ways, func(w Way) string { return fmt.Sprintf("%t %d MiB %d %s", w.Picked, w.Bytes/mib, w.Tags, w) })
}

func TestProposeIsAsMildAsTheGoalAllows(t *testing.T) {
	const commits, requests = " ci/*  <hex7>: keep the newest ", " shop/api  pr-<n>: keep the newest "
	const two = "false 10 MiB 0 every tag: keep 2 revisions"
	for goal, want := range map[int64][]string{
		0:   {"false 600 MiB 60" + commits + "10", "false 20 MiB 2" + requests + "10", two},
		200: {"true 200 MiB 20" + commits + "30", "false 20 MiB 2" + requests + "10", two},
		201: {"true 300 MiB 30" + commits + "25", "false 20 MiB 2" + requests + "10", two},
		610: {"true 600 MiB 60" + commits + "10", "true 20 MiB 2" + requests + "10", two},
		840: {"true 740 MiB 74" + commits + "3", "true 90 MiB 9" + requests + "3", "true 10 MiB 0 every tag: keep 2 revisions"},
		999: {"true 740 MiB 74" + commits + "3", "true 90 MiB 9" + requests + "3", "true 20 MiB 0 every tag: keep 1 revision"},
	} {
		fixture.Same(t, want, lines(Propose(busy().Review(), Options{Goal: goal * mib}).Ways))
	}
}

func TestRevisionsThatAFlagGivesAreLeftAlone(t *testing.T) {
	ways := Propose(busy().Review(), Options{Goal: 999 * mib, FixedRevisions: true}).Ways
	fixture.Same(t, int64(830*mib), Total(ways))
	fixture.Same(t, 2, len(ways))
}

func TestAnImageInTwoFamiliesNeedsBoth(t *testing.T) {
	c := suggesttest.NewCluster()
	for i, commit := range suggesttest.Hashes("commit-%s", 7, 20) {
		age := time.Duration(i+1) * day
		digest := c.Image(commit, age)
		c.Tag("ci/app", commit, digest, age)
		c.Tag("ci/app", fmt.Sprint("build-", 99-i), digest, age)
	}
	ways := Propose(c.Review(), Options{Goal: 50 * mib}).Ways
	fixture.Same(t, int64(50*mib), Total(ways))
	fixture.Same(t, 2, len(PickedRules(ways)))
}

func TestARuleNamesItsStreamsWhereTheNamespaceWouldBeTooWide(t *testing.T) {
	c := suggesttest.NewCluster()
	for _, stream := range []string{"numbers/a", "numbers/b"} {
		c.Push(stream, suggesttest.Series("%d", 100, 30)...)
	}
	c.Push("numbers/browser", "118", "119", "120", "121", "122")
	for _, stream := range []string{"scoped/a", "scoped/b", "scoped/excluded"} {
		c.Push(stream, suggesttest.Series("pr-%d", 1, 20)...)
	}
	policy := model.DefaultPolicy()
	policy.Exclude = []model.Glob{"scoped/excluded"}
	fixture.Same(t, []string{"numbers/a, numbers/b  ###: keep the newest 3", "scoped/a, scoped/b  pr-<n>: keep the newest 3"},
		seq.MapSlice(PickedRules(Propose(prune.New(&c.Snapshot, policy), Options{Goal: 1 << 40}).Ways), Describe))
}

func TestAdvice(t *testing.T) {
	c := busy()
	c.Use("shop/api:v1.4.0")
	c.Tag("old/tool", "latest", c.Image("tool", 200*day), 200*day)
	c.Tag("old/used", "latest", c.Image("used", 200*day), 200*day)
	c.Use("old/used:latest")
	policy := model.DefaultPolicy()
	policy.Rules = []model.TagRule{{Streams: []model.Glob{"ci"}, KeepTags: new(30), Source: "p.yaml:4"}}
	fixture.Same(t, []string{
		"600 MiB in 60 machine-made tags that your own rules keep [p.yaml:4]",
		"10 MiB in 1 stream with no workload, and no push for 180d [old/tool]",
		"40 MiB in 4 release tags that no workload uses [shop/api]",
	}, seq.MapSlice(Propose(prune.New(&c.Snapshot, policy), Options{}).Advice, func(a Advice) string {
		return fmt.Sprint(a.Bytes/mib, " MiB ", a.Summary, " ", seq.MapSlice(a.Subjects, func(s Subject) string { return s.Name }))
	}))
}

func TestPreviewAndReach(t *testing.T) {
	c := busy()
	c.Use("shop/api:pr-12")
	review := c.Review()
	shield := model.TagRule{Tags: []model.Glob{"v1.[01].0"}}
	review = review.WithPolicy(model.Policy{KeepTagRevisions: 3, Rules: []model.TagRule{shield}})
	rule := model.TagRule{Streams: []model.Glob{"shop"}, Tags: []model.Glob{"pr-1?", "v*"}, KeepTags: new(1)}
	fixture.Same(t, Gain{Bytes: 40 * mib, Tags: 4, Revisions: 4}, Preview(review, 1, rule))
	fixture.Same(t, Reach{
		Tags: 6, Streams: 1, Needed: 1, Shielded: 2, HandNamed: 3,
		HandNames: []string{"shop/api:v1.2.0", "shop/api:v1.3.0", "shop/api:v1.4.0"}, Examples: []string{"shop/api:pr-10", "shop/api:pr-11", "shop/api:pr-12"},
	}, ReachOf(review, []model.TagRule{shield}, rule))
	fixture.Same(t, int64(0), review.Summary().FreedBytes)
	review = review.WithPolicy(model.Policy{KeepTagRevisions: 3, Rules: []model.TagRule{shield, rule}})
	fixture.Same(t, []Gain{{}, {Bytes: 40 * mib, Tags: 4, Revisions: 4}}, MeasureRules(review))
}

func TestGuess(t *testing.T) {
	review := busy().Review()
	entry := func(tag model.Glob) prune.Entry {
		return review.Find(model.Target{Stream: fixture.Stream("shop/api"), Tag: tag})[0]
	}
	fixture.Same(t, []string{
		"ci/*  <hex7>: keep the newest 10", "shop/api  pr-<n>: keep the newest 10", "shop/api  pr-<n>: keep the newest 10", "shop/api  v#.#.#: keep the newest 10",
	}, seq.MapSlice([]model.TagRule{
		GuessForGroup(review, review.Group(prune.Cluster).Children[0]),
		GuessForEntry(review, entry("pr-3")), GuessForEntry(review, entry("latest")), GuessForEntry(review, entry("v1.2.0")),
	}, Describe))
}
