package suggest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/suggest/suggesttest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func TestASuggestionFreesExactlyWhatItsSavedPolicyDoes(t *testing.T) {
	files := []string{
		"", "keepTagRevisions: 4\n", "pins: [{ref: 'team-0/app-0:*'}]\n",
		"rules: [{tags: ['a*', 'pr-1*']}, {streams: [team-1], tags: ['build-*'], keepTags: 7, keepTagRevisions: 1}]\n",
	}
	flags := []policy.Flags{{}, {}, {Scope: model.Policy{Exclude: []model.Glob{"*/app-1"}}}, {Tags: model.TagRule{Tags: []model.Glob{"commit-[a-c]*"}, KeepTags: new(1)}}}
	picked, outOfReach := 0, 0
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, seed))
			snapshot := suggesttest.RandomCluster(random)
			options := policy.Options{
				Name:  fixture.Save(t, "policy.yaml", "apiVersion: prune-review/v1\nkind: Policy\n"+files[random.IntN(len(files))]),
				Flags: flags[random.IntN(len(flags))], PinsFile: func(model.Cluster) string { return "" },
			}
			decide := func() (*policy.Layers, *prune.Review) {
				layers, err := policy.Open(options)
				fixture.Must(t, err)
				review, err := layers.Decide(snapshot, nil)
				fixture.Must(t, err)
				return layers, review
			}
			layers, before := decide()
			freed := before.Summary().FreedBytes
			goal := freed + random.Int64N(before.Summary().StoredBytes*2/3)
			ways := suggest.Propose(before, suggest.Options{Goal: goal}).Ways
			fixture.Must(t, layers.Save(options.Name, suggest.Apply(before.Policy(), ways), suggest.PickedRules(ways)))
			_, after := decide()
			fixture.Same(t, after.Summary().FreedBytes-freed, suggest.Total(ways))

			if after.Summary().FreedBytes < goal {
				outOfReach++
			} else if suggest.Total(ways) > 0 {
				picked++
			}
			for _, rule := range suggest.PickedRules(ways) {
				if i := slices.IndexFunc(suggesttest.HumanNames, rule.MatchesTag); i >= 0 {
					t.Errorf("%s would catch %s", suggest.Describe(rule), suggesttest.HumanNames[i])
				}
			}
			for e := range prune.Entry(after.Len()) {
				row := after.Row(e)
				if row.Position == 1 && row.Verdict == model.VerdictDelete && before.Row(e).Verdict != model.VerdictDelete && slices.Contains(suggesttest.HumanNames, row.Tag) {
					t.Errorf("%s:%s is removed", row.Stream, row.Tag)
				}
			}
		})
	}
	if picked < 30 || outOfReach < 10 {
		t.Errorf("only %d goals were reached, and %d were out of reach", picked, outOfReach)
	}
}
