package prune

import (
	"slices"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestTagRulesKeepWhatTheyShould(t *testing.T) {
	rule := func(rule model.TagRule, build func(*fixture)) func(*fixture) {
		return func(f *fixture) { f.policy.Rules = []model.TagRule{rule}; build(f) }
	}
	nothing, zero, aWeek := func(*fixture) {}, new(0), new(model.Duration(7*oneDay))
	signature := "shop/api:" + strings.Replace(digestOf("E").String(), ":", "-", 1) + ".sig"
	lacksATag := func(f *fixture) { f.use(host + "/shop/api:gone") }
	runScenarios(t, map[string]scenario{
		"another stream's rule":        {rule(model.TagRule{Streams: []model.Glob{"blog"}, KeepTags: zero}, nothing), "A B | A B"},
		"a young tag's history":        {rule(model.TagRule{KeepTagsYoungerThan: aWeek}, nothing), "A B | A B"},
		"a young tag's newest":         {rule(model.TagRule{KeepTagsYoungerThan: aWeek, KeepTagRevisions: zero}, nothing), "A B C D | A B C D"},
		"a kept tag's newest":          {rule(model.TagRule{KeepTags: new(1), KeepTagRevisions: zero}, nothing), "A B C D | A B C D"},
		"a stream that lacks a tag":    {rule(model.TagRule{KeepTags: zero, KeepTagRevisions: zero}, lacksATag), "A B C D | A B C D"},
		"a lost pod asks for a tag":    {rule(model.TagRule{KeepTags: zero}, func(f *fixture) { f.use(host + "/shop/api:gone").User.Phase = model.Lost }), "A B | A B"},
		"resolve-names asks for one":   {rule(model.TagRule{KeepTags: zero}, func(f *fixture) { f.use("quay.io/shop/api:gone").User.ResolveNames = true }), "A B | A B"},
		"a signature takes no place":   {rule(model.TagRule{KeepTags: new(1)}, func(f *fixture) { f.sign("shop/api", "unknown") }), "A B sigunknown | A B sigunknown"},
		"an unknown image's signature": {rule(model.TagRule{Tags: []model.Glob{"v*"}, KeepTags: zero}, func(f *fixture) { f.sign("shop/api", "unknown") }), "A B | A B"},
		"a signature's history":        {rule(model.TagRule{KeepTags: new(1)}, func(f *fixture) { f.history(signature, "S T") }), "A B | A B"},
		"the later of two as old": {rule(model.TagRule{Tags: []model.Glob{"v*"}, KeepTags: new(1)}, func(f *fixture) {
			f.push("shop/api:v1", "V1", oneDay)
			f.push("shop/api:v2", "V2", oneDay)
		}), "A B V1 | A B V1"},
		"an alias's size": {rule(model.TagRule{KeepTags: zero, KeepTagRevisions: new(1)}, func(f *fixture) {
			f.policy.OverSizeLimit = true
			f.tagNamed("shop/api:stable").Spec = &model.SpecTag{Kind: model.FromStreamTag, From: "latest"}
		}), "|"},
		"a lacking stream's size": {rule(model.TagRule{KeepTags: zero}, func(f *fixture) { f.policy.OverSizeLimit = true; lacksATag(f) }), "|"},
		"a signature does not fall back": {rule(model.TagRule{Tags: []model.Glob{"v*"}, KeepTags: zero}, func(f *fixture) {
			older := "shop/api:" + strings.Replace(digestOf("A").String(), ":", "-", 1) + ".sig"
			f.history(older, "S T")
			f.use(pinTo("shop/api", "S"))
		}), "A B | A B"},
	})
}

// A rule that deletes is often outweighed by one that keeps, so the verdict
// alone would not show that it applies too widely.
func TestNoDeletingRuleAppliesToWhatStays(t *testing.T) {
	for name, build := range map[string]func(*fixture){
		"by count": func(f *fixture) { f.policy.KeepTagRevisions = 5 },
		"by size":  func(f *fixture) { f.policy.OverSizeLimit = true },
		"a reference tag": func(f *fixture) {
			f.policy.KeepTagRevisions = 5
			f.tag("shop/api:v1", "X", oneDay).Digest = model.Digest{}
		},
	} {
		f := five()
		build(f)
		r := f.review()
		for e := range Entry(r.Len()) {
			if slices.ContainsFunc(r.Explain(e).Checks, func(c model.Check) bool { return c.Applies && c.Effect == model.Deletes }) {
				t.Errorf("%s: %v has %+v", name, r.identify(e), r.Explain(e).Checks)
			}
		}
	}
	if (&Review{mode: underPolicy{}, rules: []RuleSet{0}}).policyDeletes(0) {
		t.Error("an entry with no rule at all goes")
	}
}
