package protect

import (
	"encoding/json"
	"os"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

// The sample holds the four oldest of seven revisions, each for another place.
func TestHoldsOfTheFirstFormatStillOpen(t *testing.T) {
	sample, err := os.ReadFile("testdata/holds-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	var list appsv1.ReplicaSetList
	if err := json.Unmarshal(sample, &list); err != nil {
		t.Fatal(err)
	}
	for place := range places {
		w := newWorld()
		for _, set := range list.Items {
			w.api.objects[set.Name] = set
		}
		var digests []model.Digest
		for range 7 {
			digests = append(digests, w.push())
		}
		var sees [places]bool
		sees[place] = true
		if err := w.prune(sees); err != nil || w.lists(digests[place]) || len(w.revisions) != 6 {
			t.Errorf("a run that finds the need in place %d gone leaves %d revisions: %v", place, len(w.revisions), err)
		}
	}
}

func TestAnUnchangedHoldIsNotWrittenAgain(t *testing.T) {
	w := newWorld()
	w.needs[inTask][w.push()] = true
	for _, want := range []int{2, 1} {
		if err := w.protect(seesAll, 0); err != nil || w.api.requests != want {
			t.Errorf("%d requests, want %d: %v", w.api.requests, want, err)
		}
	}
}

func TestAnImageThatWasAddedBetweenTheTwoListsIsNotDisregarded(t *testing.T) {
	w := newWorld()
	w.needs[inTask][w.push()] = true
	if err := w.protect(seesAll, 0); err != nil {
		t.Fatal(err)
	}
	reading, _ := w.read(seesAll)
	refs := reading.Snapshot.References
	refs[0].Text = state.HeldImage(shopAPI, w.push())
	holds, err := ReadHolds(t.Context(), w.namespace())
	if reading.Disregard(holds); err != nil || refs[0].Strength != model.InUse {
		t.Errorf("it is only %v: %v", refs[0].Strength, err)
	}
}
