package apply

import (
	"context"
	"testing"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

// fixedLock answers as a test has set it.
type fixedLock struct {
	term int
	err  error
}

func (l *fixedLock) Hold(context.Context) (int, error) { return l.term, l.err }

func TestAPauseDuringTheLastLookIsNoticed(t *testing.T) {
	o, lock := newOldTag(t), &fixedLock{}
	job := o.job()
	look := job.CatchUp
	job.Lock, job.CatchUp = lock, func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
		snapshot, err := look(ctx, previous)
		if o.looks == 3 {
			o.deploy()
			lock.term++
		}
		return snapshot, err
	}
	o.run(job, "")
	o.wantListed(true)
	o.wantFinished(true)
}

func TestALapseBetweenAStreamsTwoWritesLosesNoSpecEntry(t *testing.T) {
	o, lock := newOldTag(t), &fixedLock{}
	job := o.job()
	job.Lock, o.beforeWrite = lock, onCall(1, func() {
		o.deploy()
		lock.term++
	})
	o.run(job, "")
	o.wantListed(true)
}

func TestARunThatKeepsLapsingStops(t *testing.T) {
	o, lock := newOldTag(t), &fixedLock{}
	job := o.job()
	job.Lock, o.beforeLook = lock, func(n int) error {
		if n > 10 {
			return errKilled
		}
		lock.term++
		return nil
	}
	o.run(job, "stood still")
	o.wantListed(true)
}

// Whenever the lock is taken, the run sends no further write and ends no journal.
func TestARunWhoseLockIsTakenWritesNothingMore(t *testing.T) {
	for _, recovering := range []bool{false, true} {
		for takenAt := 1; ; takenAt++ {
			o, lock := newOldTag(t), &fixedLock{}
			if recovering {
				o.killAfterTheEdit()
				o.deploy()
			}
			job, start := o.job(), o.requests
			var sent int
			job.Lock = lockFunc(func() error {
				if o.requests-start >= takenAt && lock.err == nil {
					lock.err, sent = errTaken, o.requests
					if o.requests-start > takenAt {
						t.Errorf("request %d was sent without a look at the lock", takenAt+1)
					}
				}
				return lock.err
			})
			_, err := Run(t.Context(), job)
			if lock.err == nil {
				if takenAt < 4 {
					t.Errorf("only %d requests were sent", takenAt)
				}
				break
			}
			if !pool.Fenced(err) || o.requests != sent {
				t.Errorf("taken after request %d, it went on or ended with %v", takenAt, err)
			}
			o.wantFinished(false)
		}
	}
}

type lockFunc func() error

func (f lockFunc) Hold(context.Context) (int, error) { return 0, f() }
