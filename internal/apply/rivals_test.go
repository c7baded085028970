package apply

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

const (
	unnoticedLoss   bug = "a run goes on after its lock was taken"
	unnoticedLapse  bug = "a late renewal begins no new term"
	unlockedRestore bug = "restore goes on after its lock was taken"
	forgetfulUndo   bug = "restore does not check for lost blobs"
)

var errTaken = errors.New("the lock was taken")

// pausingLock stands still once, just before a check, and lets rivals work meanwhile.
type pausingLock struct {
	pauseAt, checks int
	// pause reports whether a rival took the lock.
	pause func() (taken bool)
	term  int
	taken bool
	// blindToLoss and blindToLapse are planted bugs.
	blindToLoss, blindToLapse bool
}

func (l *pausingLock) Hold(context.Context) (int, error) {
	if l.checks++; l.checks == l.pauseAt {
		l.taken = l.pause()
		if !l.taken && !l.blindToLapse {
			l.term++
		}
	}
	if l.taken && !l.blindToLoss {
		return 0, errTaken
	}
	return l.term, nil
}

// rivalry counts what happened in the pauses.
type rivalry struct{ runs, restored int }

// simulateRivals pauses a run and then a restore, and ends with a quiet run.
func simulateRivals(seed uint64, folder string, b bug, seen *rivalry) error {
	s := newSimulation(seed, folder, b)
	for _, act := range []func(*rivalry) error{s.pausedRun, s.pausedRestore, s.rivalRun} {
		if err := act(seen); err != nil {
			return err
		}
	}
	for _, user := range s.users {
		if !s.serves(user) {
			return fmt.Errorf("in the end a user cannot pull %s", user.reference(0).Text)
		}
	}
	return nil
}

func (s *simulation) pausedRun(seen *rivalry) error {
	with := &servers{faults: pick(s.world, []int{0, 0, 15}), bustle: pick(s.world, []int{0, 2, 6})}
	job, err := s.job(with, s.review(with))
	if err != nil {
		return err
	}
	var rivalErr error
	var journalAtLoss []byte
	lock := &pausingLock{pauseAt: 1 + s.rand.IntN(50), blindToLoss: s.bug == unnoticedLoss, blindToLapse: s.bug == unnoticedLapse}
	lock.pause = func() (taken bool) {
		s.watcher = nil // it has died without a word
		for range s.rand.IntN(4) {
			s.act()
		}
		// A rival with no right to take the lock goes ahead once it has run out.
		rivalErr = pick(s.world, []func(*rivalry) error{s.rivalRun, s.rivalRestore})(seen)
		journalAtLoss, _ = os.ReadFile(with.journal)
		return s.rand.IntN(2) == 0
	}
	job.Lock = lock
	result, err := Run(context.Background(), job)
	with.checkReported(result, err, false)
	if lock.taken && !lock.blindToLoss {
		if journal, _ := os.ReadFile(with.journal); err == nil || endLines(journal) != endLines(journalAtLoss) {
			with.violate("a run that lost its lock ended well, or ended its journal")
		}
	}
	return errors.Join(rivalErr, with.violation, job.Journal.Close())
}

func (s *simulation) pausedRestore(seen *rivalry) error {
	var rivalErr error
	lock := &pausingLock{pauseAt: 1 + s.rand.IntN(4), blindToLoss: s.bug == unlockedRestore}
	lock.pause = func() bool {
		rivalErr = s.rivalRun(seen)
		return s.rand.IntN(2) == 0
	}
	err := s.restore(lock, seen)
	return cmp.Or(rivalErr, err)
}

// rivalRun sees the first run's journal, and writes its own elsewhere.
func (s *simulation) rivalRun(seen *rivalry) error {
	seen.runs++
	rival := *s
	rival.folder = filepath.Join(s.folder, fmt.Sprint("rival", len(s.journals)))
	if err := os.Mkdir(rival.folder, 0o700); err != nil {
		return err
	}
	quiet := &servers{}
	_, err := rival.run(quiet, false)
	s.journals = rival.journals
	return cmp.Or(quiet.violation, err)
}

func (s *simulation) rivalRestore(seen *rivalry) error { return s.restore(nil, seen) }

// restore undoes the first run. It may fail, but must break nothing.
func (s *simulation) restore(lock pool.Lock, seen *rivalry) error {
	with := &servers{world: s.world, faults: pick(s.world, []int{0, 0, 6})}
	var unreadable error
	_ = UnderLock(context.Background(), lock, with, func(ctx context.Context, streams Streams) error {
		job := Restoration{Snapshot: s.snapshot(func() {}), HasBlob: s.hasBlob}
		if job.Others, unreadable = journal.All(s.journals, testCluster); unreadable != nil {
			return nil
		}
		job.Log = job.Others[0]
		if s.bug == forgetfulUndo {
			job.HasBlob = func(context.Context, model.StreamName, model.Digest) (bool, error) { return true, nil }
		}
		found, err := job.Check(ctx)
		return errors.Join(err, job.Write(ctx, streams, found.Removals, func(removal model.Removal) { seen.restored += removal.Len() }))
	})
	return cmp.Or(unreadable, with.violation)
}

func (w *world) hasBlob(_ context.Context, _ model.StreamName, blob model.Digest) (bool, error) {
	return w.blobs[blob], nil
}

func endLines(journal []byte) int { return bytes.Count(journal, []byte(`{"step":"end"`)) }

// firstRivalFailure returns the failure of the first seed that has one.
func firstRivalFailure(t *testing.T, count uint64, b bug) (seen rivalry, err error) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "journals")
	for seed := range count {
		if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
			t.Fatal(err)
		}
		if err := simulateRivals(seed, folder, b, &seen); err != nil {
			return seen, fmt.Errorf("seed %d: %w", seed, err)
		}
	}
	return seen, nil
}

func TestSimulationWithRivals(t *testing.T) {
	t.Parallel()
	seen, err := firstRivalFailure(t, *seeds, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d seeds had %d rival runs, and restored %d revisions", *seeds, seen.runs, seen.restored)
	if seen.runs <= int(*seeds) || seen.restored < int(*seeds)/2 {
		t.Error("the rivals did too little for the invariants to mean anything")
	}
}

func TestSimulationWithRivalsFindsBugs(t *testing.T) {
	for _, b := range []bug{unnoticedLoss, unnoticedLapse, unlockedRestore, forgetfulUndo} {
		t.Run(string(b), func(t *testing.T) {
			t.Parallel()
			_, err := firstRivalFailure(t, 1000, b)
			if t.Log(err); err == nil {
				t.Error("no seed found the bug")
			}
		})
	}
}
