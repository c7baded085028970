package apply

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

type refusingRegistry struct{ Registry }

func (refusingRegistry) CheckDelete(context.Context) error { return errors.New("the wrong registry") }

func TestARegistryThatRefusesStopsARunBeforeItsFirstChange(t *testing.T) {
	o := newOldTag(t)
	job := o.job()
	job.Registry = refusingRegistry{o}
	o.run(job, "the wrong registry")
	if o.wantListed(true); o.looks > 0 {
		t.Error("it looked for something to put back")
	}
}

func TestUntaggingNeedsNoRegistry(t *testing.T) {
	o := newOldTag(t)
	job := o.job()
	job.Registry, job.Policy.UntagOnly = nil, true
	o.run(job, "")
	o.wantListed(false)
}

func TestNoBlobGoesUnlessPushesWerePaused(t *testing.T) {
	o := newOldTag(t)
	job := o.job()
	job.PausePushes = func(context.Context) error { return errors.New("no operator") }
	if o.run(job, "no operator"); !o.blobs[o.old] {
		t.Error("a blob was deleted")
	}
}

func TestAFreshLookServesSeveralBatches(t *testing.T) {
	o := newOldTag(t)
	o.push(o.build(o.app))
	o.now = o.now.Add(time.Hour)
	job := o.job()
	job.Batch = 1
	if o.run(job, ""); o.looks != 3 {
		t.Errorf("it looked %d times", o.looks)
	}
}

func TestRecoveryEndsAnotherJournalAndLooksAgain(t *testing.T) {
	for name, thenFails := range map[string]bool{"and goes on": false, "and stops if it cannot": true} {
		t.Run(name, func(t *testing.T) {
			o := newOldTag(t)
			o.killAfterTheEdit()
			o.deploy()
			job := o.job()
			other, err := journal.Open(filepath.Join(t.TempDir(), "other.jsonl"), testCluster)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = other.Close() }()
			job.Journal = other
			failure := ""
			if thenFails {
				o.beforeLook, failure = failOnly(2, errKilled), "killed"
			}
			if warnings := o.run(job, failure); !strings.Contains(warnings, "put back 1 revision") {
				t.Errorf("it warned %q", warnings)
			}
			o.wantListed(true)
			o.wantFinished(true)
		})
	}
}

func TestAJournalThatCannotBeEndedIsAWarning(t *testing.T) {
	o := newOldTag(t)
	o.killAfterTheEdit()
	job := o.job()
	job.Unfinished[0].Path = t.TempDir()
	if warnings := o.run(job, ""); !strings.Contains(warnings, "not a regular file") {
		t.Errorf("it warned %q", warnings)
	}
}

func TestRecoveryOutlivesAStream(t *testing.T) {
	o := newOldTag(t)
	o.killAfterTheEdit()
	o.app.UID = "made anew"
	o.run(o.job(), "")
	o.wantFinished(true)
}

func TestABlobThatWasPushedAgainStopsNoPuttingBack(t *testing.T) {
	o := newOldTag(t)
	o.killAfterTheEdit()
	job := o.job()
	job.Unfinished[0].Blobs = []model.Digest{o.old}
	o.tag(o.app, "again", o.old, nil)
	o.deploy()
	o.run(job, "")
	o.wantListed(true)
}

func TestAResumedRunDoesNotEndItsOwnJournal(t *testing.T) {
	o, lock := newOldTag(t), &fixedLock{}
	o.beforeLook = failFrom(1, errKilled)
	o.run(o.job(), "killed")
	job := o.job()
	job.Lock, o.beforeLook = lock, failFrom(4, errKilled)
	o.beforeWrite = onCall(1, func() { lock.term++ })
	o.run(job, "killed")
	if journal, _ := os.ReadFile(o.journal); endLines(journal) != 1 {
		t.Errorf("the journal is:\n%s", journal)
	}
}

func TestALapseAloneIsNeitherAFailureNorAWarning(t *testing.T) {
	for name, arrange := range map[string]func(o *oldTag, lapse func()){
		"in a look":     func(o *oldTag, lapse func()) { o.beforeLook = onCall(2, lapse) },
		"in a put-back": func(o *oldTag, lapse func()) { o.beforeLook, o.beforeWrite = onCall(2, o.deploy), onCall(3, lapse) },
	} {
		t.Run(name, func(t *testing.T) {
			o, lock := newOldTag(t), &fixedLock{}
			job := o.job()
			job.Lock = lock
			arrange(o, func() { lock.term++ })
			if warnings := o.run(job, ""); warnings != "" {
				t.Errorf("it warned %q", warnings)
			}
			o.wantListed(len(o.users) > 0)
		})
	}
}

func TestARunGoesOnWhileItDeletesBetweenLapses(t *testing.T) {
	o, lock := newOldTag(t), &fixedLock{}
	job := o.job()
	job.Lock, job.Emit = lock, func(event model.Event) {
		if event.Kind == model.Deleted {
			lock.term++
		}
	}
	if o.run(job, ""); lock.term <= maxLapses || o.images[o.old] != nil {
		t.Errorf("after %d lapses the image is %v", lock.term, o.images[o.old])
	}
}

func TestARevisionWithNoDigestCanBePutBack(t *testing.T) {
	if lost := damage(nil, model.Digest{}, nil) + new(blobCheck).damage(t.Context(), model.StreamName{}, model.Digest{}); lost != "" {
		t.Error(lost)
	}
}

func TestAResumedRunThatCannotLookDeletesNothing(t *testing.T) {
	o, lock := newOldTag(t), &fixedLock{}
	job := o.job()
	job.Lock, job.Emit = lock, func(event model.Event) {
		if event.Kind == model.Deleted && event.Step == model.StepBlobs && lock.term == 0 {
			lock.term++
			o.beforeLook = func(int) error { o.beforeLook = nil; return errKindDown }
		}
	}
	if o.run(job, "a kind is down"); o.images[o.old] == nil {
		t.Error("the image was deleted")
	}
}

func TestAPutBackThatIsRefusedFailsTheRun(t *testing.T) {
	o := newOldTag(t)
	o.beforeLook, o.beforeWrite = onCall(2, o.deploy), failOnly(3, errKindDown)
	o.run(o.job(), "cannot put back")
	o.wantFinished(false)
}

func TestANewestRevisionComesBackWithItsSpecEntry(t *testing.T) {
	o := newOldTag(t)
	earlier := *o.app.Tag("old")
	earlier.Spec = nil
	o.tag(o.app, "old", o.push(o.build(o.app)), nil)
	removal := model.Removal{Stream: o.app.Name, UID: o.app.UID, Tags: []model.TagRemoval{{Before: *o.app.Tag("old"), Removed: []int{0}}}}
	*o.app.Tag("old") = earlier
	restored, err := newRestorer(pool.New(1, retry.Schedule{}), o).restore(t.Context(), removal)
	if tag := o.app.Tag("old"); restored != 1 || err != nil || tag.Spec == nil {
		t.Errorf("it restored %d, and the tag is %+v; error: %v", restored, tag, err)
	}
}
