package text

import (
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func TestWording(t *testing.T) {
	deployment := model.Usage{Kind: "Deployment", Namespace: "shop", Name: "api"}
	pod := func(name string) model.Usage { return model.Usage{Kind: "Pod", Namespace: "shop", Name: name} }
	for _, c := range [][2]string{
		{Safe("a\x1b]0;title\x07b\u009b2J\u202ec\td\r\né"), "a]0;titleb2Jc d é"},
		{Safe("\xff\x9b"), "\ufffd\ufffd"},
		{SafeLines("a\x1b\nb"), "a\nb"},
		{Size(0), "0 B"},
		{Size(212 << 20), "212 MiB"},
		{Size(1<<30 - 1), "1.0 GiB"},
		{Age(-time.Second), "0s"},
		{Age(47 * time.Hour), "47h"},
		{Age(16 * 24 * time.Hour), "16d"},
		{Number(-123456), "-123,456"},
		{Count(1930, "image"), "1,930 images"},
		{Users([]model.Usage{deployment, deployment}), "deployment/api in shop"},
		{Users([]model.Usage{deployment, pod("a"), pod("a"), pod("b")}), "deployment/api in shop and 2 pods"},
		{Users([]model.Usage{{Source: "edge.txt"}, deployment}), "edge.txt and 1 more"},
		{Why([]model.Reason{{Rule: model.RuleOldRevision, Limit: 3}, {Rule: model.RuleRecord}, {Rule: model.RuleListed, Detail: "v2\x1b"}}), "older than the last 3 pushes; image is kept as v2"},
		{Reason(model.Reason{Rule: model.RulePruneTags, Limit: -1, MaxAge: 336 * time.Hour}), "tag removed: older than 14d"},
		{Reason(model.Reason{Rule: model.RulePruneTags, Position: 64, Limit: 10}), "tag removed: 64th newest, the rule keeps 10"},
		{ordinal(21) + ordinal(2) + ordinal(103) + ordinal(112), "21st2nd103rd112th"},
		{Reason(model.Reason{Rule: model.RuleKeepTagRevisions, Position: 1, Limit: 3}), "current image of this tag"},
		{Reason(model.Reason{Rule: model.RuleKeepTagRevisions, Position: 2, Limit: 3}), "one of the last 3 pushes"},
		{Summary(model.Counts{}), "Summary: deleted 0 objects"},
		{Summary(model.Counts{Images: 2, Streams: 1}), "Summary: deleted 2 image object(s), updated 1 image stream(s)"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestEveryRuleHasItsWording(t *testing.T) {
	for rule := range (^prune.RuleSet(0)).All() {
		if wordings[rule].label == "" {
			t.Errorf("%s has no wording", rule)
		}
	}
}
