package prune

import (
	"slices"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestApprovingANarrowedPlanAddsNothing(t *testing.T) {
	f := five()
	r := f.review()
	r.Toggle(f.entry(t, r, "C"))
	plan := r.Plan()
	plan.Images = nil
	narrowed := Approve(plan).Narrow(f.snapshot(), f.policy)
	f.expect(t, Approve(narrowed.Plan()).Narrow(f.snapshot(), f.policy), "A B C |")
}

func TestAListedIndexWithNoReasonsTakesNoPlatformAlong(t *testing.T) {
	f := newFixture()
	f.policy.KeepTagRevisions = 0
	f.image("shop/api", "P", oneDay)
	f.index("shop/api", "I", oneDay, "P")
	f.tag("shop/api:v1", "I", oneDay)
	plan := f.review().Plan()
	plan.Images = slices.Values([]model.PlanImage{{Digest: digestOf("I"), Action: model.Delete}})
	f.expect(t, Approve(plan).Narrow(f.snapshot(), f.policy), "I | I")
}
