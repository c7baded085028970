package protect

import (
	"errors"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

// Once protect has finished for a need, its revision outlives every run of oc,
// every prune and every killed protect, whatever they read, until the need goes.
func TestSimulation(t *testing.T) {
	kills, saved := 0, 0
	for seed := range uint64(40) {
		random, w := rand.New(rand.NewPCG(seed, 0)), newWorld()
		promised := newWorld().needs
		w.push()
		for step := range 60 {
			var sees [places]bool
			for place := range sees {
				sees[place] = random.IntN(3) > 0
			}
			var err error
			place, digest := random.IntN(places), w.revisions[random.IntN(len(w.revisions))].Digest
			switch action := random.IntN(10); {
			case action < 3:
				w.push()
			case action < 6:
				w.needs[place][digest] = !w.needs[place][digest]
				maps.DeleteFunc(w.needs[place], func(_ model.Digest, needed bool) bool { return !needed })
				delete(promised[place], digest)
			case action < 7:
				err = w.prune(sees)
			default:
				err = w.protect(sees, random.IntN(2)*(1+random.IntN(6)))
				for place := range places {
					for digest := range w.needs[place] {
						if err == nil && sees[place] && w.lists(digest) {
							promised[place][digest] = true
						}
					}
				}
			}
			if errors.Is(err, errKilled) {
				kills++
			} else if err != nil {
				t.Fatal(err)
			}
			w.runOC(3)
			saved += len(w.revisions) / 4
			for place := range places {
				for digest := range promised[place] {
					if !w.lists(digest) {
						t.Fatalf("seed %d, step %d: %s is needed in place %d, and gone", seed, step, digest.Short(), place)
					}
				}
			}
		}
		w.needs = newWorld().needs
		if err := w.protect(seesAll, 0); err != nil || len(w.api.objects) > 0 {
			t.Fatalf("seed %d: with no need left, %d holds stay: %v", seed, len(w.api.objects), err)
		}
	}
	if kills == 0 || saved == 0 {
		t.Errorf("the simulation tried too little: %d kills, and %d revisions that only a hold kept", kills, saved)
	}
}

func TestAKillAtAnyRequestLeavesEveryShardsImagesHeld(t *testing.T) {
	for killAt := 1; ; killAt++ {
		w := newWorld()
		for range state.MaxHeldImages + 1 {
			w.needs[inList][w.push()] = true
		}
		if err := w.protect(seesAll, 0); err != nil || len(w.api.objects) != 2 {
			t.Fatalf("want two holds, got %d: %v", len(w.api.objects), err)
		}
		before := w.heldImages()
		for range 20 { // these shift images from one shard to the next
			w.needs[inList][w.push()] = true
		}
		err := w.protect(seesAll, killAt)
		held := w.heldImages()
		for image := range before {
			if !held[image] {
				t.Fatalf("a kill at request %d leaves %s unheld", killAt, image)
			}
		}
		if err == nil {
			return
		}
		if err := w.protect(seesAll, 0); err != nil || len(w.api.objects) != 2 || len(w.heldImages()) != len(w.revisions) {
			t.Fatalf("after a kill at request %d, the next run leaves %d holds: %v", killAt, len(w.api.objects), err)
		}
	}
}

func BenchmarkProtect100000(b *testing.B) {
	w := newWorld()
	for range 100_000 {
		digest := w.push()
		w.needs[inList][digest] = true
	}
	for b.Loop() {
		clear(w.api.objects)
		if err := w.protect(seesAll, 0); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(w.api.objects)), "holds")
}
