package apply

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// oldTag is a world with one stream, where the policy removes the tag "old", which
// has a spec entry, and keeps the tag "new".
type oldTag struct {
	*servers
	t       *testing.T
	app     *worldStream
	old     model.Digest
	user    worldUser // of the old tag, once it is added
	journal string
	// beforeWrite may fail the nth write of a stream, from 1; beforeLook the nth look.
	beforeWrite, beforeLook func(n int) error
	writes, looks           int
}

func newOldTag(t *testing.T) *oldTag {
	w := newWorld(0)
	w.streams, w.users, w.made = w.streams[:1], nil, nil
	clear(w.images)
	clear(w.blobs)
	o := &oldTag{servers: &servers{world: w}, t: t, app: w.streams[0], journal: filepath.Join(t.TempDir(), "run.jsonl")}
	o.app.Tags = nil
	o.old = w.push(w.build(o.app))
	w.tag(o.app, "old", o.old, &model.SpecTag{Kind: model.FromStreamImage, From: o.app.Name.Name + "@" + o.old.String()})
	o.user = w.listed()[0]
	w.now, w.made = w.now.Add(time.Hour), nil // so that they share no layer
	w.tag(o.app, "new", w.push(w.build(o.app)), nil)
	w.now = w.now.Add(time.Hour)
	return o
}

func (o *oldTag) deploy() { o.users = append(o.users, o.user) }

func (o *oldTag) intercept(hook func(int) error, count *int) error {
	if *count++; hook == nil {
		return nil
	}
	return hook(*count)
}

func (o *oldTag) UpdateSpec(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	if err := o.intercept(o.beforeWrite, &o.writes); err != nil {
		return from, err
	}
	return o.servers.UpdateSpec(ctx, from, want)
}

func (o *oldTag) UpdateStatus(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	if err := o.intercept(o.beforeWrite, &o.writes); err != nil {
		return from, err
	}
	return o.servers.UpdateStatus(ctx, from, want)
}

func keepOneTag() model.Policy {
	return model.Policy{KeepTagRevisions: 1, Rules: []model.TagRule{{KeepTags: new(1)}}}
}

func (o *oldTag) job() Job { return o.jobFor(prune.New(o.snapshot(func() {}), keepOneTag())) }

func (o *oldTag) jobFor(review *prune.Review) Job {
	o.approve(review)
	o.writes, o.looks = 0, 0
	unfinished, err := journal.Unfinished([]string{o.journal}, testCluster)
	writer, openErr := journal.Open(o.journal, testCluster)
	if err := cmp.Or(err, openErr); err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(func() { _ = writer.Close() })
	return Job{
		Snapshot: review.Snapshot(), Policy: review.Policy(), Approval: prune.Approve(review.Plan()),
		Cluster: o, Registry: o, HasBlob: o.hasBlob, Journal: writer, Unfinished: unfinished, Emit: func(model.Event) {},
		CatchUp: func(context.Context, *model.Snapshot) (*model.Snapshot, error) {
			err := o.intercept(o.beforeLook, &o.looks)
			if errors.Is(err, errKilled) {
				return nil, err
			}
			return o.snapshot(func() {}), err
		},
		Tuning: Tuning{Workers: 1, Retry: retry.Schedule{}, Batch: 10, Stale: time.Hour},
	}
}

// run wants an error with those words, or none, and returns the warnings.
func (o *oldTag) run(job Job, words string) (warnings string) {
	o.t.Helper()
	result, err := Run(o.t.Context(), job)
	if (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) || o.violation != nil {
		o.t.Fatalf("got %v, want %q; violation: %v", err, words, o.violation)
	}
	o.beforeWrite, o.beforeLook = nil, nil
	for _, event := range result.Warned {
		warnings += event.Err.Error() + "\n"
	}
	return warnings
}

// killAfterTheEdit leaves the old tag removed, and the journal unfinished.
func (o *oldTag) killAfterTheEdit() {
	o.t.Helper()
	o.beforeLook = failFrom(2, errKilled)
	if warnings := o.run(o.job(), "killed"); !strings.Contains(warnings, "before it could check") {
		o.t.Errorf("it warned %q", warnings)
	}
	o.wantListed(false)
}

func (o *oldTag) wantListed(want bool) {
	o.t.Helper()
	if tag := o.app.Tag("old"); (tag != nil) != want || want && (tag.Spec == nil || len(tag.Revisions) != 1) {
		o.t.Errorf("the old tag is %+v", tag)
	}
}

func (o *oldTag) wantFinished(want bool) {
	o.t.Helper()
	if logs, err := journal.Unfinished([]string{o.journal}, testCluster); err != nil || (len(logs) == 0) != want ||
		len(logs) > 0 && len(logs[0].UnfinishedRemovals()) != len(logs[0].Removals) {
		o.t.Errorf("the unfinished journals are %+v, %v", logs, err)
	}
}

func failFrom(first int, err error) func(int) error {
	return func(n int) error {
		if n >= first {
			return err
		}
		return nil
	}
}

func failOnly(nth int, err error) func(int) error {
	return func(n int) error {
		if n == nth {
			return err
		}
		return nil
	}
}

func onCall(nth int, do func()) func(int) error {
	return func(n int) error {
		if n == nth {
			do()
		}
		return nil
	}
}

var errKindDown = errors.New("a kind is down")

func TestAFailedRunStillPutsBack(t *testing.T) {
	for words, fail := range map[string]func(*oldTag, *Job){
		"a kind is down": func(o *oldTag, _ *Job) { o.beforeLook = failFrom(2, errKindDown) },
		"cannot write the journal": func(o *oldTag, job *Job) {
			o.beforeWrite = onCall(1, func() {
				o.deploy()
				_ = job.Journal.Close()
				job.Journal.Append(journal.Record{Step: journal.StepFailed})
			})
		},
	} {
		t.Run(words, func(t *testing.T) {
			o := newOldTag(t)
			job := o.job()
			o.beforeWrite = onCall(1, o.deploy)
			fail(o, &job)
			unchecked := strings.Contains(o.run(job, words), "before it could check")
			if unchecked != (words == "a kind is down") {
				t.Errorf("it warned of unchecked removals: %t", unchecked)
			}
			o.wantListed(true)
			o.wantFinished(false)
		})
	}
}

func TestAFailedLastLookStillPutsBack(t *testing.T) {
	o := newOldTag(t)
	o.beforeLook = func(n int) error {
		if n < 3 {
			return nil
		}
		o.deploy()
		return errKindDown
	}
	o.run(o.job(), "a kind is down")
	o.wantListed(true)
}

func TestRecoveryDoesNotWaitForAKindThatIsDown(t *testing.T) {
	o := newOldTag(t)
	o.killAfterTheEdit()
	o.deploy()
	o.beforeLook = failFrom(1, errKindDown)
	o.run(o.job(), "a kind is down")
	o.wantListed(true)
	o.wantFinished(false)
}

func TestRecoveryNeedsNoJournal(t *testing.T) {
	o := newOldTag(t)
	o.killAfterTheEdit()
	o.deploy()
	job := o.job()
	job.Journal, job.Approval = nil, nil
	if _, err := Recover(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	o.wantListed(true)
}

func TestAFailedPutBackIsLeftToTheNextRun(t *testing.T) {
	o := newOldTag(t)
	o.beforeLook, o.beforeWrite = onCall(2, o.deploy), failFrom(3, model.ErrForbidden)
	o.run(o.job(), "the next run tries again")
	o.wantFinished(false)

	o.beforeWrite = failFrom(1, model.ErrForbidden)
	o.run(o.job(), "so nothing was deleted")
	o.wantFinished(false)

	o.run(o.job(), "")
	o.wantListed(true)
	o.wantFinished(true)
}

func TestRecoveryListsNoImageThatHasLostABlob(t *testing.T) {
	for name, lose := range map[string]func(*oldTag){
		"to a run elsewhere": func(o *oldTag) { delete(o.blobs, o.images[o.old].layers[0]) },
		"with its Image": func(o *oldTag) {
			delete(o.blobs, o.old)
			delete(o.blobs, o.images[o.old].layers[0])
			delete(o.images, o.old)
		},
		"to the unfinished run": func(o *oldTag) {
			delete(o.blobs, o.old)
			text, _ := os.ReadFile(o.journal)
			if err := os.WriteFile(o.journal, append(text, `{"step":"blob","digest":"`+o.old.String()+`"}`+"\n"...), 0o600); err != nil {
				t.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOldTag(t)
			o.killAfterTheEdit()
			lose(o)
			o.deploy()
			job := o.job()
			if name != "to a run elsewhere" {
				job.HasBlob = nil
			}
			if warnings := o.run(job, ""); strings.Count(warnings, "cannot be put back") != 1 {
				t.Errorf("it warned %q", warnings)
			}
			if written, _ := os.ReadFile(o.journal); strings.Contains(string(written), string(journal.StepPutBack)) {
				t.Error("the journal tells of putting back")
			}
			o.wantListed(false)
		})
	}
}

func TestNothingIsPutBackIntoAStreamThatWasMadeAnew(t *testing.T) {
	o := newOldTag(t)
	removal := model.Removal{Stream: o.app.Name, UID: "earlier", Tags: []model.TagRemoval{{Before: *o.app.Tag("old"), Removed: []int{0}}}}
	o.app.Tags = slices.Clone(o.app.Tags[1:])
	if _, err := newRestorer(pool.New(1, retry.Schedule{}), o).restore(t.Context(), removal); !errors.Is(err, errStreamReplaced) {
		t.Errorf("got %v", err)
	}
	o.wantListed(false)
}

func TestASpecEntryComesBackWhenItsStatusCannotBeWritten(t *testing.T) {
	t.Run("at once", func(t *testing.T) {
		o := newOldTag(t)
		o.beforeWrite = failOnly(2, model.ErrForbidden)
		o.run(o.job(), "1 step(s) failed")
		o.wantListed(true)
	})
	t.Run("at the next run", func(t *testing.T) {
		o := newOldTag(t)
		o.beforeWrite, o.beforeLook = failFrom(2, errKilled), failFrom(2, errKilled)
		o.run(o.job(), "killed")
		o.deploy()
		o.run(o.job(), "")
		o.wantListed(true)
	})
	t.Run("not after a push", func(t *testing.T) {
		o := newOldTag(t)
		o.beforeWrite = func(n int) error {
			if n != 2 {
				return nil
			}
			o.tag(o.app, "old", o.push(o.build(o.app)), nil)
			return model.ErrForbidden
		}
		o.run(o.job(), "1 step(s) failed")
		if spec := o.app.Tag("old").Spec; spec != nil {
			t.Errorf("the tag points at %s again", spec.From)
		}
	})
}

func TestAnUnreadKindStopsARun(t *testing.T) {
	o := newOldTag(t)
	job := o.job()
	job.CatchUp = func(context.Context, *model.Snapshot) (*model.Snapshot, error) {
		snapshot := o.snapshot(func() {})
		snapshot.Kinds = []model.KindStatus{{Resource: "tasks.tekton.dev", State: model.KindFailed}}
		return snapshot, nil
	}
	o.run(job, "tasks.tekton.dev")
	o.wantListed(true)
}

func TestPinsDuringARun(t *testing.T) {
	t.Run("that cannot be read stop it", func(t *testing.T) {
		o := newOldTag(t)
		job := o.job()
		job.Pins = func() ([]model.Pin, error) { return nil, errors.New("bad pins") }
		o.run(job, "bad pins")
		o.wantListed(true)
	})
	t.Run("hold though their file loses them", func(t *testing.T) {
		o := newOldTag(t)
		job := o.job()
		job.Policy.Pins = []model.Pin{{Ref: o.old.String()}}
		job.Pins = func() ([]model.Pin, error) { return nil, nil }
		o.run(job, "")
		o.wantListed(true)
	})
}
