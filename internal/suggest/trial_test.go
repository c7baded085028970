package suggest

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/suggest/suggesttest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func TestATrialCountsWhatANewReviewDoes(t *testing.T) {
	changed := 0
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, seed))
		snapshot, policy := suggesttest.RandomCluster(random), model.DefaultPolicy()
		if seed%2 == 0 {
			snapshot.Registry = &model.Registry{}
		}
		policy.KeepYoungerThan = model.Duration(time.Duration(random.IntN(150)) * day)
		review := prune.New(snapshot, policy)
		trial := review.Trial()
		for range 3 {
			tags := [][]model.Glob{nil, Patterns("<hex7>", "pr-<n>"), {"*1*"}}[random.IntN(3)]
			policy.Rules, policy.KeepTagRevisions = []model.TagRule{{Tags: tags, KeepTags: new(random.IntN(8))}}, random.IntN(4)
			trial.Follow(prune.Cluster, policy.Rules, policy.KeepTagRevisions)
			want := prune.New(snapshot, policy).Summary()
			if got := trial.Summary(); got != want {
				t.Errorf("seed %d: got %+v, want %+v", seed, got, want)
			}
			if want != review.Summary() {
				changed++
			}
		}
	}
	if changed < 150 {
		t.Errorf("only %d trials changed the plan", changed)
	}
}
