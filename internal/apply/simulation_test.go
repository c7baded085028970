package apply

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var seeds = flag.Uint64("seeds", 300, "how many random clusters the simulation runs")

// simulation is several troubled runs against one world, and then a quiet one.
type simulation struct {
	*world
	bug      bug
	folder   string
	policy   model.Policy
	journals []string
	deleted  model.Counts
}

func newSimulation(seed uint64, folder string, b bug) *simulation {
	w := newWorld(seed)
	s := &simulation{world: w, bug: b, folder: folder}
	s.policy = model.Policy{KeepTagRevisions: w.rand.IntN(3), KeepYoungerThan: model.Duration(time.Duration(w.rand.IntN(2)) * time.Hour)}
	if w.rand.IntN(2) == 0 {
		s.policy.Rules = []model.TagRule{{KeepTags: new(w.rand.IntN(3))}}
	}
	return s
}

func simulate(seed uint64, folder string, b bug) (model.Counts, error) {
	s := newSimulation(seed, folder, b)
	for range 1 + s.rand.IntN(3) {
		trouble := &servers{faults: pick(s.world, []int{0, 4, 15}), bustle: pick(s.world, []int{0, 2, 6}), stopAt: s.rand.IntN(60)}
		trouble.races.lagging = s.rand.IntN(3) == 0
		if _, err := s.run(trouble, s.rand.IntN(3) == 0); trouble.violation != nil {
			return s.deleted, errors.Join(trouble.violation, err)
		}
	}
	quiet := &servers{}
	result, err := s.run(quiet, false)
	if err != nil || quiet.violation != nil {
		return s.deleted, fmt.Errorf("the quiet run: %w", cmp.Or(quiet.violation, err))
	}
	for _, user := range s.users {
		if !s.serves(user) {
			return s.deleted, fmt.Errorf("in the end a user cannot pull %s", user.reference(0).Text)
		}
	}
	if len(result.Spared)+len(result.Warned) == 0 {
		for digest := range s.images {
			if quiet.approvedContent[digest] {
				return s.deleted, fmt.Errorf("the quiet run left the image %s, and did not say why", digest.Short())
			}
		}
	}
	return s.deleted, nil
}

// review decides, and lets users act as they would while a person reads.
func (s *simulation) review(with *servers) *prune.Review {
	with.world, with.bug = s.world, s.bug
	review := prune.New(s.snapshot(with.maybeAct), s.policy)
	for n := s.rand.IntN(3); with.faults > 0 && review.Len() > 0 && n > 0; n-- {
		review.Toggle(prune.Entry(s.rand.IntN(review.Len())))
	}
	with.approve(review)
	for range 3 {
		with.maybeAct()
	}
	// A user whose revision a killed run has yet to put back is checked in the end.
	for with.known < len(s.users) && s.serves(s.users[with.known]) {
		with.known++
	}
	return review
}

func (s *simulation) run(with *servers, interrupt bool) (model.Result, error) {
	review := s.review(with)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if interrupt {
		with.interrupt = cancel
	}
	job, err := s.job(with, review)
	if err != nil {
		with.violate("%w", err)
		return model.Result{}, err
	}
	hadEarlierDamage := len(s.broken()) > 0
	result, err := Run(ctx, job)
	with.checkReported(result, err, hadEarlierDamage)
	s.deleted.Revisions += result.Counts.Revisions
	s.deleted.Blobs += result.Counts.Blobs
	err = errors.Join(err, job.Journal.Close())
	if with.dead {
		torn := append(with.lastBreath, `{"step":"bl`[:s.rand.IntN(12)]...)
		err = errors.Join(err, os.WriteFile(with.journal, torn, 0o600))
	}
	return result, err
}

func (s *simulation) job(with *servers, review *prune.Review) (job Job, err error) {
	job = Job{
		Snapshot: review.Snapshot(), Policy: s.policy, Approval: prune.Approve(review.Plan()),
		CatchUp: with.catchUp, Cluster: with, Registry: with, Emit: with.show,
		// One worker makes a seed repeat exactly.
		Tuning: Tuning{Workers: 1, Retry: retry.Schedule{Attempts: 2, Patience: time.Hour}, Batch: 1 + s.rand.IntN(5), Stale: pick(s.world, []time.Duration{0, time.Hour})},
	}
	if s.bug != lostJournal {
		if job.Unfinished, err = journal.Unfinished(s.journals, testCluster); err != nil {
			return job, err
		}
	}
	with.journal = filepath.Join(s.folder, fmt.Sprintf("%d.jsonl", s.rand.IntN(2)))
	s.journals = append(s.journals, with.journal)
	job.Journal, err = journal.Open(with.journal, testCluster)
	return job, err
}

// approve notes the plan by itself, so as not to trust prune.Approval.
func (s *servers) approve(review *prune.Review) {
	s.approvedRevisions, s.approvedContent = map[string]bool{}, map[model.Digest]bool{}
	plan := review.Plan()
	for r := range plan.Revisions {
		if r.Action == model.Delete {
			s.approvedRevisions[revisionLabel(r.Stream, r.Tag, model.Revision{Digest: r.Digest, Created: r.Created})] = true
		}
	}
	for image := range plan.Images {
		if image.Action == model.Delete {
			s.approvedContent[image.Digest] = true
			for _, blob := range review.Image(image.Digest).Blobs {
				s.approvedContent[review.Snapshot().Blobs.At(blob).Digest] = true
			}
		}
	}
}

func eachSeed(t *testing.T, count uint64, b bug, visit func(seed uint64, deleted model.Counts, err error) (goOn bool)) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "journals")
	for seed := range count {
		if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
			t.Fatal(err)
		}
		if deleted, err := simulate(seed, folder, b); !visit(seed, deleted, err) {
			return
		}
	}
}

func TestSimulation(t *testing.T) {
	var revisions, blobs, failures int
	eachSeed(t, *seeds, "", func(seed uint64, deleted model.Counts, err error) bool {
		revisions, blobs = revisions+deleted.Revisions, blobs+deleted.Blobs
		if err != nil {
			failures++
			t.Errorf("seed %d: %v", seed, err)
		}
		return failures < 10
	})
	t.Logf("%d seeds removed %d revisions and deleted %d blobs", *seeds, revisions, blobs)
	if min(revisions, blobs) < int(*seeds) {
		t.Error("too little was deleted for the invariants to mean anything")
	}
}

func TestSimulationFindsBugs(t *testing.T) {
	for _, b := range []bug{noCatchUp, deafWatch, blindWrite, lyingRegistry, hiddenFailure, lostJournal, greedyWrite,
		resumingWatch, trustedBacklog, noLastLook, hastyLastLook} {
		t.Run(string(b), func(t *testing.T) {
			t.Parallel()
			found := false
			eachSeed(t, 2000, b, func(seed uint64, _ model.Counts, err error) bool {
				if found = err != nil; found {
					t.Logf("seed %d: %v", seed, err)
				}
				return !found
			})
			if !found {
				t.Error("no seed found the bug")
			}
		})
	}
}
