package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const (
	lostRecords  bug = "the journals do not say which image a removed tag named"
	noGuesses    bug = "untagged images do not know their stream"
	stalePins    bug = "a run does not read the pins again"
	droppedUsers bug = "a reference to a missing tag holds nothing"
)

// waitSimulation untags, waits and deletes. During the wait and the deletion,
// workloads and pins come to name the tags that existed at first.
type waitSimulation struct {
	*simulation
	// elsewhere is set when the deletion runs without the journal of the untagging.
	elsewhere bool
	tags      []worldUser
	needed    []worldUser
	workloads []model.Reference
	pins      []model.Pin
}

func simulateWait(t *testing.T, seed uint64, b bug) (needs int, err error) {
	s := &waitSimulation{simulation: newSimulation(seed, t.TempDir(), b)}
	s.policy.Rules = []model.TagRule{{KeepTags: new(s.rand.IntN(3))}}
	for i := range 2 { // only a journal can tell where a copied image was tagged
		s.tag(pick(s.world, s.streams), fmt.Sprint("copy", i), s.push(s.build(pick(s.world, s.streams))), nil)
	}
	s.elsewhere = s.rand.IntN(2) == 0
	s.tags = slices.DeleteFunc(s.listed(), func(u worldUser) bool { return !u.stream.Tag(u.tag).Revisions[0].Is(u.revision) })

	s.policy.UntagOnly = true
	if _, err := s.run(&servers{}, false); err != nil {
		return 0, fmt.Errorf("untagging: %w", err)
	}
	s.policy.UntagOnly, s.policy.Rules = false, []model.TagRule{{KeepTags: new(s.rand.IntN(2))}}
	if s.elsewhere {
		s.journals, s.folder = nil, t.TempDir()
	}
	s.maybeNeed(s.findable(s.review(&servers{})))
	for _, with := range []*servers{{faults: pick(s.world, []int{0, 15})}, {}} {
		if err := s.delete(with); err != nil {
			return len(s.needed), err
		}
	}
	return len(s.needed), nil
}

// findable returns the tags whose image a run from this review must be able to find.
func (s *waitSimulation) findable(review *prune.Review) []worldUser {
	return slices.DeleteFunc(slices.Clone(s.tags), func(u worldUser) bool {
		if t := u.stream.Tag(u.tag); t != nil && len(t.Revisions) > 0 {
			return !t.Revisions[0].Is(u.revision)
		}
		entries := review.Find(model.Target{Digest: u.digest.String()})
		untaggedHere := len(entries) == 1 && review.Row(entries[0]).Tag == "" && review.Row(entries[0]).Digest == u.digest && review.Row(entries[0]).Stream == u.stream.Name
		return s.elsewhere && !untaggedHere
	})
}

// maybeNeed lets a workload or a pin name a tag whose image is still whole.
func (s *waitSimulation) maybeNeed(tags []worldUser) {
	if len(tags) == 0 || s.rand.IntN(2) == 0 {
		return
	}
	u := pick(s.world, tags)
	if s.whole(u.digest, nil) != nil {
		return
	}
	s.needed = append(s.needed, u)
	if s.rand.IntN(2) == 0 {
		s.workloads = append(s.workloads, u.reference(len(s.needed)))
		return
	}
	name := pick(s.world, []string{":" + u.tag, ":" + u.tag + "*", "@" + u.digest.String()})
	s.pins = append(s.pins, model.Pin{Ref: u.stream.Name.String() + name})
}

// complete adds what the command line adds to a snapshot.
func (s *waitSimulation) complete(snapshot *model.Snapshot, removed []model.RemovedRevision) *model.Snapshot {
	if s.bug != droppedUsers {
		snapshot.References = append(snapshot.References, s.workloads...)
	}
	if s.bug != lostRecords {
		snapshot.Removed = removed
	}
	for i := 0; s.bug == noGuesses && i < len(snapshot.Images); i++ {
		snapshot.Images[i].Origin = model.StreamName{}
	}
	return snapshot
}

func (s *waitSimulation) delete(with *servers) error {
	with.world, with.bug = s.world, s.bug
	removed, policy := journal.RemovedRevisions(s.journals, testCluster), s.policy
	policy.Pins = slices.Clone(s.pins)
	review := prune.New(s.complete(s.snapshot(func() {}), removed), policy)
	with.approve(review)
	job, err := s.job(with, review)
	if err != nil {
		return err
	}
	findable := s.findable(review)
	job.Policy = policy
	job.CatchUp = func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
		s.maybeNeed(findable)
		snapshot, err := with.catchUp(ctx, previous)
		if err != nil {
			return nil, err
		}
		return s.complete(snapshot, removed), nil
	}
	if s.bug != stalePins {
		job.Pins = func() ([]model.Pin, error) { return s.pins, nil }
	}
	if _, err = Run(context.Background(), job); with.faults > 0 {
		err = nil
	}
	for _, u := range s.needed {
		if lost := s.whole(u.digest, nil); lost != nil {
			err = cmp.Or(err, fmt.Errorf("%s:%s was needed, but %w", u.stream.Name, u.tag, lost))
		}
	}
	return errors.Join(err, with.violation, job.Journal.Close())
}

func TestSimulationOfTheWait(t *testing.T) {
	total := 0
	for seed := range *seeds {
		needs, err := simulateWait(t, seed, "")
		if total += needs; err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	if total < int(*seeds)/2 {
		t.Errorf("only %d late needs came up", total)
	}
}

func TestSimulationOfTheWaitFindsBugs(t *testing.T) {
	for _, b := range []bug{lostRecords, noGuesses, stalePins, droppedUsers} {
		t.Run(string(b), func(t *testing.T) {
			for seed := range uint64(2000) {
				if _, err := simulateWait(t, seed, b); err != nil {
					t.Logf("seed %d: %v", seed, err)
					return
				}
			}
			t.Error("no seed found the bug")
		})
	}
}
