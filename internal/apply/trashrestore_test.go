package apply

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

func TestTheTrashKeepsASpecEntryUntilItIsBack(t *testing.T) {
	o := waitingTag(t)
	o.beforeWrite = failFrom(2, errKindDown)
	if restored, err := o.restore(t.Context()); restored > 0 || err == nil {
		t.Errorf("it restored %d; error: %v", restored, err)
	}
	o.wantInTrash(1)
	o.deploy()
	o.beforeWrite = nil
	o.run(o.job(), "")
	o.wantListed(true)
	o.wantInTrash(0)
}

func TestARunInOneNamespacePutsNothingBackInAnother(t *testing.T) {
	o := waitingTag(t)
	o.deploy()
	o.policy.Namespace = "other"
	o.run(o.job(), "")
	o.wantListed(false)
	o.wantWhole()
}

func TestRestoringFromTheTrash(t *testing.T) {
	t.Run("stops at a look that fails", func(t *testing.T) {
		for nth := 1; nth <= 2; nth++ {
			o := waitingTag(t)
			o.beforeLook = failOnly(nth, errKindDown)
			if _, err := o.restore(t.Context()); !errors.Is(err, errKindDown) {
				t.Errorf("look %d failed, and the error is %v", nth, err)
			}
			o.wantListed(nth == 2)
			o.wantInTrash(1)
		}
	})
	t.Run("writes nothing after an interrupt", func(t *testing.T) {
		o := waitingTag(t)
		ctx, interrupt := context.WithCancel(t.Context())
		_, err := RestoreTrash(ctx, o.job(), TrashRestoration{
			Confirm: true, Restored: func(model.Trashed) {},
			Select: func(all []model.Trashed) ([]model.Trashed, error) { interrupt(); return all, nil },
		})
		if o.wantListed(false); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("says how to keep an untagged image", func(t *testing.T) {
		o := newTrashedTag(t)
		o.app.Tags = slices.DeleteFunc(o.app.Tags, func(tag model.Tag) bool { return tag.Name == "old" })
		o.run(o.job(), "")
		if restored, err := o.restore(t.Context()); restored > 0 || err == nil || !strings.Contains(err.Error(), "oc tag prune-review/trash-") {
			t.Errorf("it restored %d; error: %v", restored, err)
		}
		o.wantInTrash(1)
	})
}

// trashedTwice has pushed the old tag again, and moved that to the trash too.
func trashedTwice(t *testing.T) (o *trashedTag, later model.Digest) {
	o = waitingTag(t)
	later = o.push(o.build(o.app))
	o.tag(o.app, "old", later, nil)
	o.now = o.now.Add(time.Hour)
	o.tag(o.app, "new", o.push(o.build(o.app)), nil)
	o.run(o.job(), "")
	return o, later
}

func TestRestoringAnEarlierRevisionDoesNotMoveItsTag(t *testing.T) {
	for pushedSince, want := range map[bool]int{false: 2, true: 1} {
		o, current := trashedTwice(t)
		if pushedSince {
			current = o.push(o.build(o.app))
			o.tag(o.app, "old", current, nil)
		}
		restored := 0
		_, err := RestoreTrash(t.Context(), o.job(), TrashRestoration{
			Confirm: true, Restored: func(model.Trashed) { restored++ },
			Select: func(all []model.Trashed) ([]model.Trashed, error) { return all[:1], nil },
		})
		if tag := o.app.Tag("old"); err != nil || restored != want || tag.Revisions[0].Digest != current || tag.Revisions[1].Digest != o.old {
			t.Errorf("it restored %d, and the tag is %+v; error: %v", restored, tag, err)
		}
	}
}

func TestAFailedRestoreDoesNotMoveATagToAnEarlierImage(t *testing.T) {
	o, later := trashedTwice(t)
	o.beforeWrite = failOnly(1, errKindDown)
	if _, err := o.restore(t.Context()); !errors.Is(err, errKindDown) {
		t.Errorf("got %v", err)
	}
	o.beforeWrite = nil
	if _, err := o.restore(t.Context()); err != nil || o.app.Tag("old").Revisions[0].Digest != later {
		t.Errorf("the tag is %+v; error: %v", o.app.Tag("old"), err)
	}
}

func TestOnlyWhatIsNeededComesBackByItself(t *testing.T) {
	o, later := trashedTwice(t)
	o.users = append(o.users, worldUser{stream: o.app, digest: later})
	o.run(o.job(), "")
	if tag := o.app.Tag("old"); len(tag.Revisions) != 1 || tag.Revisions[0].Digest != later {
		t.Errorf("the tag is %+v", tag)
	}
}

func TestTheTrashRefusesWhatCannotComeBackWhole(t *testing.T) {
	for refusal, spoil := range map[string]func(*trashedTag){
		"its stream was deleted": func(o *trashedTag) { o.app.UID = "made anew" },
		"has begun to delete it": func(o *trashedTag) {
			shard := o.review().Snapshot().State.Trash[0]
			if err := o.state.store().MarkDeleting(t.Context(), shard, map[model.Digest]bool{o.old: true}); err != nil {
				t.Fatal(err)
			}
		},
	} {
		o := waitingTag(t)
		spoil(o)
		if _, err := o.restore(t.Context()); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("got %v, want %q", err, refusal)
		}
		o.wantListed(false)
	}
}
