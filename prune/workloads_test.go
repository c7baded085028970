package prune

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func inShop(kind, name string) model.ObjectID {
	return model.ObjectID{Kind: kind, Namespace: "shop", Name: name}
}

// own adds an object of shop that names an image of shop/api.
func (f *fixture) own(owner, object model.ObjectID, state model.State, label string) {
	user := f.use(pinTo("shop/api", label)).User
	user.ObjectID, user.Owner, user.State = object, owner, state
}

// rolledOut has a deployment whose three pods run E, and which can roll back to A.
// A stateful set that is scaled to 0 names B.
func rolledOut() *fixture {
	f, api, set := five(), inShop("Deployment", "api"), inShop("ReplicaSet", "api-2")
	for _, name := range []string{"api-2-c", "api-2-a", "api-2-b"} {
		f.own(set, inShop("Pod", name), model.StateActive, "E")
	}
	f.own(api, set, model.StateActive, "E")
	f.own(api, inShop("ReplicaSet", "api-1"), model.StateRollback, "A")
	f.own(model.ObjectID{}, api, model.StateActive, "E")
	f.own(model.ObjectID{}, inShop("StatefulSet", "ledger"), model.StateScaledToZero, "B")
	return f
}

func TestWorkloadsAreTopOwnersWithWhatTheyAloneCost(t *testing.T) {
	f := rolledOut()
	r := f.review()
	a, b, e := f.entry(t, r, "A"), f.entry(t, r, "B"), f.entry(t, r, "E")
	size := r.Row(a).Stored
	want := []Workload{
		{Workload: model.Workload{ObjectID: inShop("Deployment", "api"), Pods: 3, Rollbacks: 1, Frees: size, IdleFrees: size},
			Holds: []Held{{Entry: e, Alone: true}, {Entry: a, State: model.StateRollback, Alone: true}}},
		{Workload: model.Workload{ObjectID: inShop("StatefulSet", "ledger"), State: model.StateScaledToZero, Frees: size, IdleFrees: size},
			Holds: []Held{{Entry: b, State: model.StateScaledToZero, Alone: true}}},
	}
	if diff := cmp.Diff(want, r.Workloads()); diff != "" || size == 0 {
		t.Error(diff)
	}
	if bytes, workloads := r.IdleCost(); bytes != 2*size || workloads != 2 {
		t.Errorf("idle: %d bytes in %d workloads, want %d in 2", bytes, workloads, 2*size)
	}
	if !r.Idle(a) || !r.Idle(b) || r.Idle(e) {
		t.Errorf("idle: A %t, B %t, E %t", r.Idle(a), r.Idle(b), r.Idle(e))
	}
	if got := f.outcome(r); got != "|" || !r.Row(a).Locked || r.Explain(a).Holders == nil {
		t.Errorf("asking changed the review: %s", got)
	}
	byPod := r.FindWorkloads(func(id model.ObjectID) bool { return id == inShop("Pod", "api-2-c") })
	if diff := cmp.Diff(want[:1], byPod); diff != "" {
		t.Errorf("found by a pod: %s", diff)
	}
}

func TestAnExplanationFoldsUsersByOwner(t *testing.T) {
	f := rolledOut()
	r := f.review()
	want := []model.Holder{{
		Workload: inShop("Deployment", "api"), Members: []model.KindCount{{Kind: "ReplicaSet", Count: 1}, {Kind: "Pod", Count: 3}},
		UsedBy: []model.Usage{{Kind: "Deployment", Namespace: "shop", Name: "api", Field: "image", Reference: pinTo("shop/api", "E")}},
	}}
	if diff := cmp.Diff(want, r.Explain(f.entry(t, r, "E")).Holders); diff != "" {
		t.Error(diff)
	}
}

func TestOwnersThatOwnEachOtherStillHold(t *testing.T) {
	f, one, other := five(), inShop("Job", "one"), inShop("Job", "other")
	f.own(one, other, model.StateActive, "A")
	f.own(other, one, model.StateActive, "B")
	if r := f.review(); len(r.Workloads()) == 0 || f.outcome(r) != "|" {
		t.Errorf("%v hold, and %s goes", r.Workloads(), f.outcome(r))
	}
}

func TestAWorkloadFreesWhatAReviewWithoutItFrees(t *testing.T) {
	freeing := 0
	for seed := range uint64(60) {
		f := randomFixture(rand.New(rand.NewPCG(seed, 2)))
		r := f.review()
		for _, w := range r.Workloads() {
			without := f.snapshot()
			without.References = slices.DeleteFunc(without.References, func(ref model.Reference) bool { return ref.User.ObjectID == w.ObjectID })
			if want := New(without, f.policy).Summary().FreedBytes - r.Summary().FreedBytes; w.Frees != want {
				t.Errorf("seed %d: %s frees %d, want %d", seed, w.Name, w.Frees, want)
			}
			freeing += int(min(1, w.Frees))
		}
	}
	if freeing < 10 {
		t.Errorf("only %d workloads free anything", freeing)
	}
}

// crowded has one image under many tags, which the pods of one replica set run.
func crowded(tags, pods int) *fixture {
	f := five()
	for i := range tags {
		f.tag(fmt.Sprint("shop/api:commit-", i), "E", oneDay)
	}
	for i := range pods {
		f.own(inShop("ReplicaSet", "api-2"), inShop("Pod", fmt.Sprint("p", pods-i)), model.StateActive, "E")
		f.References = append(f.References, f.References[len(f.References)-1])
		f.References[len(f.References)-1].Field = "imageID"
	}
	return f
}

func TestALongListOfUsersIsWholeOnlyOnce(t *testing.T) {
	f := crowded(3, 30)
	r := f.review()
	if len(r.holds) != 2*4 {
		t.Errorf("%d holds for 2 references to 4 revisions", len(r.holds))
	}
	whole := r.Reasons(f.entry(t, r, "E"))[0]
	var got []model.Reason
	for revision := range r.Plan().Revisions {
		if revision.Digest == digestOf("E") {
			got = append(got, revision.Reasons[0])
		}
	}
	cut := model.Reason{Rule: model.RuleInUse, UsedBy: whole.UsedBy[:20], UsedByTotal: model.UsageTotal{References: 60, Objects: 30, Pods: 30}}
	if diff := cmp.Diff([]model.Reason{whole, cut, cut, cut}, got); diff != "" || len(whole.UsedBy) != 60 {
		t.Errorf("%d usages: %s", len(whole.UsedBy), diff)
	}
}

func TestPodsThatDifferAreNotFolded(t *testing.T) {
	for name, change := range map[string]func(*model.Reference){
		"another image":        func(ref *model.Reference) { ref.Text = pinTo("shop/api", "A") },
		"another strength":     func(ref *model.Reference) { ref.Strength = model.Record },
		"another namespace":    func(ref *model.Reference) { ref.User.Namespace = "blog" },
		"names that resolve":   func(ref *model.Reference) { ref.User.ResolveNames = true },
		"in another cluster":   func(ref *model.Reference) { ref.User.Source = "dr" },
		"one that has stopped": func(ref *model.Reference) { ref.User.Phase = model.Finished },
	} {
		f := crowded(0, 2)
		change(&f.References[3])
		if users, _ := foldReplicas(f.References); len(users) != 2 {
			t.Errorf("%s: %d pods are resolved", name, len(users))
		}
	}
}

func TestEveryReplicaIsNamedWhereOneIs(t *testing.T) {
	f := crowded(0, 3)
	for i := range f.References {
		f.References[i].Form, f.References[i].Strength, f.References[i].Text = model.Found, model.Mentioned, pinTo("shop/api", "A")
	}
	r := f.review()
	a := f.entry(t, r, "A")
	mentions, users, kept := len(r.mentions(a)), len(slices.Collect(r.Users(a))), len(r.Relevant().References)
	if holding := Holding(f.snapshot(), f.References); mentions != 6 || users != 6 || kept != 6 || slices.Contains(holding, false) {
		t.Errorf("of 6 references: %d mentions, %d users, %d relevant, holding %v", mentions, users, kept, holding)
	}
	for i := range f.References {
		f.References[i].Form, f.References[i].Strength, f.References[i].Text = model.PullSpec, model.InUse, host+"/shop/api:gone"
	}
	if findings := f.review().Audit().Findings; len(findings) != 1 || len(findings[0].Reasons) != 6 {
		t.Errorf("the audit finds %v", findings)
	}
}

func BenchmarkExplainAnImageOf50000Pods(b *testing.B) {
	r := crowded(200, 50_000).review()
	for b.Loop() {
		r.ExplainBriefly(0)
	}
}

func TestOurOwnHoldsAreNeverIdle(t *testing.T) {
	f := rolledOut()
	f.State.Namespace = "shop"
	r := f.review()
	if bytes, _ := r.IdleCost(); bytes != 0 || r.Idle(f.entry(t, r, "B")) || r.Workloads()[1].State != model.StateActive {
		t.Errorf("%d bytes are idle, in %+v", bytes, r.Workloads())
	}
}
