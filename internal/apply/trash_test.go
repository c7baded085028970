package apply

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func TestNothingGoesToAnUntrustedTrash(t *testing.T) {
	o := newTrashedTag(t)
	job := o.job()
	look := job.CatchUp
	job.CatchUp = func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
		snapshot, err := look(ctx, previous)
		snapshot.State.Trusted = false
		return snapshot, err
	}
	o.run(job, "cannot be read or trusted")
	o.wantListed(true)
	o.wantInTrash(0)
}

func TestAStreamThatCouldNotBeReadForTheTrashLosesNothing(t *testing.T) {
	for _, cause := range []error{errKindDown, model.ErrForbidden, model.ErrNotFound} {
		o := newTrashedTag(t)
		o.beforeRead = failOnly(1, cause)
		warnings := o.run(o.job(), errNotInTrash.Error())
		o.wantListed(true)
		if strings.Contains(warnings, cause.Error()) == errors.Is(cause, model.ErrNotFound) {
			t.Errorf("the read failed with %q, and it warned %q", cause, warnings)
		}
	}
}

func TestAnEditMustMatchTheTrashsRecord(t *testing.T) {
	removal := func(change func(*model.Removal)) model.Removal {
		tag := model.Tag{Name: "old", Spec: &model.SpecTag{From: "a"}, Revisions: []model.Revision{{Digest: model.DigestOf([]byte("1"))}, {Digest: model.DigestOf([]byte("2"))}}}
		r := model.Removal{UID: "uid", Tags: []model.TagRemoval{{Before: tag, Removed: []int{0, 1}}}}
		change(&r)
		return r
	}
	for name, c := range map[string]struct {
		recorded func(*model.Removal)
		want     error
	}{
		"the same":           {func(*model.Removal) {}, nil},
		"another stream":     {func(r *model.Removal) { r.UID = "earlier" }, errNotInTrash},
		"no spec entry":      {func(r *model.Removal) { r.Tags[0].Before.Spec = nil }, errNotInTrash},
		"another spec entry": {func(r *model.Removal) { r.Tags[0].Before.Spec.From = "b" }, errNotInTrash},
		"one revision fewer": {func(r *model.Removal) { r.Tags[0].Removed = []int{1} }, errNotInTrash},
	} {
		r := &run{job: Job{Policy: model.Policy{Trash: model.Duration(trashAge)}}}
		r.trash.recorded = map[model.StreamName]model.Removal{{}: removal(c.recorded)}
		if err := r.requireTrashed(removal(func(*model.Removal) {})); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// trashJobs are the runs that write to the trash, each with what it leaves when nothing goes wrong.
var trashJobs = map[string]struct {
	start   func(*testing.T) *trashedTag
	listed  bool
	entries int
}{
	"moving there": {newTrashedTag, false, 1},
	"expiry":       {expiredTag, false, 0},
	"putting back": {func(t *testing.T) *trashedTag { o := expiredTag(t); o.deploy(); return o }, true, 0},
}

func TestAnyFailureInTheTrashFailsTheRunAndTheNextOneFinishes(t *testing.T) {
	type requests struct {
		hook  *func(int) error
		count *int
	}
	for request, of := range map[string]func(*trashedTag) requests{
		"a look":                func(o *trashedTag) requests { return requests{&o.beforeLook, &o.looks} },
		"a write to the trash":  func(o *trashedTag) requests { return requests{&o.beforeStateWrite, &o.stateWrites} },
		"a write to the stream": func(o *trashedTag) requests { return requests{&o.beforeWrite, &o.writes} },
	} {
		for name, c := range trashJobs {
			t.Run(request+" in "+name, func(t *testing.T) {
				quiet := c.start(t)
				quiet.run(quiet.job(), "")
				for nth := 1; nth <= *of(quiet).count; nth++ {
					o := c.start(t)
					*of(o).hook = failOnly(nth, errKilled)
					o.run(o.job(), "killed")
					*of(o).hook = nil
					o.run(o.job(), "")
					o.wantInTrash(c.entries)
					if (o.app.Tag("old") != nil) != c.listed {
						t.Errorf("after a failure of number %d, the tag is %+v", nth, o.app.Tag("old"))
					}
				}
			})
		}
	}
}

func TestALapseOrAnInterruptIsNoFailureOfTheTrash(t *testing.T) {
	for name, c := range trashJobs {
		t.Run(name, func(t *testing.T) {
			quiet := c.start(t)
			quiet.run(quiet.job(), "")
			for nth := 1; nth <= quiet.stateWrites; nth++ {
				o, lock := c.start(t), &fixedLock{}
				job := o.job()
				job.Lock, o.beforeStateWrite = lock, onCall(nth, func() { lock.term++ })
				o.run(job, "")

				o = c.start(t)
				ctx, interrupt := context.WithCancel(t.Context())
				o.beforeStateWrite = func(n int) error {
					if n == nth {
						interrupt()
					}
					return ctx.Err()
				}
				if result, err := Run(ctx, o.job()); !errors.Is(err, context.Canceled) || len(result.Failed) > 0 {
					t.Errorf("interrupted at write %d: %v, and %v failed", nth, err, result.Failed)
				}
				interrupt()
			}
		})
	}
}

func TestAnImageThatWasSparedAtTheLastMomentStaysInTheTrashWhole(t *testing.T) {
	o := expiredTag(t)
	job := o.job()
	job.Emit = func(event model.Event) {
		if event.Step == model.StepImages && event.Kind == model.Started {
			index := &worldImage{digest: o.unique(), origin: o.app.Name, children: []model.Digest{o.old}}
			o.store(index)
			o.register(index)
		}
	}
	o.run(job, "")
	o.wantWhole()
	if restored, err := o.restore(t.Context()); restored != 1 || err != nil {
		t.Errorf("it restored %d; error: %v", restored, err)
	}
}

func TestATrashedImageThatHasLostABlobIsNotTrustedForBeingListedThere(t *testing.T) {
	o := waitingTag(t)
	job := o.job()
	r := newRun(job)
	r.guard.deletes.set(o.old, blobMaybeGone)
	r.trustListed(prune.New(job.Snapshot, job.Policy))
	if !r.guard.deletes.has(o.old, blobMaybeGone) {
		t.Error("its blob counts as pushed again")
	}
}

func TestNothingExpiresWhileTheTrashsStreamListsIt(t *testing.T) {
	for failure, laterWrites := range map[string]error{"go on listing": nil, "a kind is down": errKindDown} {
		o := expiredTag(t)
		listed := maps.Clone(o.state.sim.objects)
		o.beforeLook = func(int) error { maps.Copy(o.state.sim.objects, listed); return nil }
		o.beforeStateWrite = failFrom(2, laterWrites)
		o.run(o.job(), failure)
		o.wantWhole()
	}
}

func TestAUserThatComesDuringExpiryGetsItsRevisionOrAFailure(t *testing.T) {
	for failure, nextLook := range map[string]error{"": nil, "killed": errKilled} {
		o := expiredTag(t)
		o.beforeLook = func(n int) error {
			if n == 2 {
				o.deploy()
			}
			return failOnly(3, nextLook)(n)
		}
		o.run(o.job(), failure)
		o.wantWhole()
		o.wantListed(true)
	}
}

func TestAnImageThatVanishedFromTheTrashIsNamedUnlessItHadExpired(t *testing.T) {
	for expired, o := range map[bool]*trashedTag{false: waitingTag(t), true: expiredTag(t)} {
		for _, blob := range append(o.images[o.old].layers, o.old) {
			delete(o.blobs, blob)
		}
		delete(o.images, o.old)
		if warnings := o.run(o.job(), ""); strings.Contains(warnings, "something else has deleted its image") == expired {
			t.Errorf("expired is %t, and it warned %q", expired, warnings)
		}
		o.wantInTrash(0)
	}
}

func TestAnExpiredIndexTakesItsPlatformsInARunOfManyRounds(t *testing.T) {
	o := newTrashedTag(t)
	for range 8 {
		platform := o.build(o.app)
		o.images[o.old].children = append(o.images[o.old].children, o.push(platform))
	}
	o.now = o.now.Add(time.Hour)
	o.run(o.job(), "")
	o.now = o.now.Add(trashAge)
	job := o.job()
	job.Batch, job.Stale = 1, 0
	if o.run(job, ""); len(o.images) != 1 {
		t.Errorf("%d images are left, want only that of the new tag", len(o.images))
	}
}
