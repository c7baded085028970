package apply

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// trashedTag is an oldTag whose cluster has a state namespace.
type trashedTag struct {
	*oldTag
	state  trashServers
	policy model.Policy
	// beforeStateWrite may fail the nth write to that namespace, from 1; beforeRead the nth read of a stream.
	beforeStateWrite, beforeRead func(n int) error
	stateWrites, reads           int
}

// newTrashedTag has yet to move the old tag to the trash.
func newTrashedTag(t *testing.T) *trashedTag {
	o := &trashedTag{oldTag: newOldTag(t), policy: keepOneTag()}
	o.state = trashServers{o.servers, &trashSimulation{objects: stateObjects{}}}
	o.policy.Trash = model.Duration(trashAge)
	return o
}

func waitingTag(t *testing.T) *trashedTag {
	o := newTrashedTag(t)
	o.run(o.job(), "")
	o.wantListed(false)
	return o
}

func expiredTag(t *testing.T) *trashedTag {
	o := waitingTag(t)
	o.now = o.now.Add(trashAge)
	return o
}

// Call implements kubeapi.Client.
func (o *trashedTag) Call(ctx context.Context, method, target string, body []byte) ([]byte, error) {
	if method != http.MethodGet {
		if err := o.intercept(o.beforeStateWrite, &o.stateWrites); err != nil {
			return nil, err
		}
	}
	return o.state.Call(ctx, method, target, body)
}

func (o *trashedTag) GetStream(ctx context.Context, name model.StreamName) (model.StreamCopy, error) {
	if err := o.intercept(o.beforeRead, &o.reads); err != nil {
		return model.StreamCopy{}, err
	}
	return o.oldTag.GetStream(ctx, name)
}

// DeleteBlob checks that the trash has let go of the blob, and says so to other machines.
func (o *trashedTag) DeleteBlob(ctx context.Context, blob model.Digest) error {
	if slices.ContainsFunc(o.review().Trash(), func(item model.Trashed) bool { return item.Digest == blob && !item.Deleting }) {
		o.violate("the trash does not say that %s is being deleted", blob.Short())
	}
	return o.state.DeleteBlob(ctx, blob)
}

func (o *trashedTag) review() *prune.Review {
	return prune.New(o.state.withState(context.Background(), o.snapshot(func() {})), o.policy)
}

func (o *trashedTag) job() Job {
	job := o.jobFor(o.review())
	o.stateWrites, o.reads = 0, 0
	namespace, look := o.state.store().Namespace, job.CatchUp
	namespace.API = o
	job.Cluster, job.Registry, job.Trash = o, o, trash.Store{Namespace: namespace}
	job.CatchUp = func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
		snapshot, err := look(ctx, previous)
		if snapshot == nil {
			return nil, err
		}
		return o.state.withState(ctx, snapshot), err
	}
	return job
}

// restore asks for everything in the trash.
func (o *trashedTag) restore(ctx context.Context) (restored int, err error) {
	_, err = RestoreTrash(ctx, o.job(), TrashRestoration{
		Confirm: true, Restored: func(model.Trashed) { restored++ },
		Select: func(all []model.Trashed) ([]model.Trashed, error) { return all, nil },
	})
	return restored, err
}

func (o *trashedTag) wantInTrash(want int) {
	o.t.Helper()
	if got := o.review().Trash(); len(got) != want {
		o.t.Errorf("the trash has %d entries, want %d", len(got), want)
	}
}

func (o *trashedTag) wantWhole() {
	o.t.Helper()
	if err := o.whole(o.old, nil); err != nil {
		o.t.Error(err)
	}
}
