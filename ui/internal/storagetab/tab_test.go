package storagetab

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

const day = 24 * time.Hour

func digestOf(name string) model.Digest { return model.DigestOf([]byte(name)) }

// world is the tab's host and backend: one damaged image, two old orphans and a recent one.
type world struct {
	tabs.Host
	review   *prune.Review
	files    []storage.File
	failure  error
	obstacle error
	first    bool
	deleted  []model.Blob
}

func newWorld() *world {
	now := time.Now()
	snapshot := &model.Snapshot{Taken: now}
	layer := snapshot.Blobs.Add(model.Blob{Digest: digestOf("lost layer")})
	snapshot.Images = []model.Image{{Digest: digestOf("image"), Managed: true, Created: now.Add(-9 * day), Blobs: []model.BlobID{layer}}}
	snapshot.Streams = []model.Stream{{
		Name: model.StreamName{Namespace: "shop", Name: "api"},
		Tags: []model.Tag{{Name: "latest", Revisions: []model.Revision{{Digest: digestOf("image"), Created: now.Add(-9 * day)}}}},
	}}
	user := &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "shop", Name: "api"}}
	snapshot.References = []model.Reference{{User: user, Text: "registry.test/shop/api:latest"}}
	blob := func(name string, mebibytes int64, age time.Duration) storage.File {
		return storage.File{Path: storage.BlobPath(digestOf(name)), Size: mebibytes << 20, Modified: now.Add(-age)}
	}
	return &world{review: prune.New(snapshot, model.DefaultPolicy()), files: []storage.File{
		blob("image", 100, 9*day), blob("large", 30, 3*day), blob("small", 20, 40*day), blob("recent", 10, 2*time.Hour),
		{Path: "repositories/shop/api/_uploads/id/data", Size: 5 << 20, Modified: now.Add(-3 * day)},
	}}
}

func (w *world) Review() *prune.Review                       { return w.review }
func (w *world) OpensFirst() bool                            { return w.first }
func (w *world) Measured() bool                              { return w.first }
func (*world) WriteReport(string, *storage.Comparison) error { return nil }

func (w *world) CompareLoaded(review *prune.Review) (comparison *storage.Comparison) {
	if w.first {
		comparison, _ = w.CompareStorage(context.Background(), review, func(model.KindStatus) {})
	}
	return comparison
}

func (w *world) CompareStorage(ctx context.Context, review *prune.Review, progress func(model.KindStatus)) (*storage.Comparison, error) {
	listing, err := storage.List(ctx, storage.Files(func() ([]storage.File, error) { return w.files, w.failure }), progress)
	if err != nil {
		return nil, err
	}
	return storage.Compare(listing, review, day), nil
}

func (w *world) OrphanObstacles(storage.Choice) []error {
	return slices.DeleteFunc([]error{w.obstacle}, func(err error) bool { return err == nil })
}

func (w *world) DeleteOrphans(_ context.Context, choice storage.Choice, _ func(model.Event)) (model.Result, error) {
	w.deleted = choice.Blobs()
	w.files = slices.DeleteFunc(w.files, func(f storage.File) bool {
		return slices.ContainsFunc(w.deleted, func(b model.Blob) bool { return storage.BlobPath(b.Digest) == f.Path })
	})
	return model.Result{Counts: model.Counts{Blobs: len(w.deleted), Bytes: storage.Bytes(w.deleted)}, LoneReplica: true}, nil
}

func (w *world) start(t *testing.T, readOnly string) *screentest.Driver {
	return screentest.New(t, readOnly, func(app *screen.App) {
		app.Header = func() screen.Header { return screen.Header{} }
		app.AddTab(screen.Tab{Number: screen.ImagesTab})
		Add(app, w, w)
		home := &screen.Page{Title: "Images"}
		app.Load(func(context.Context, func(model.KindStatus)) (screen.Update, error) {
			return func() { app.SetHome(home) }, nil
		})
	}).Resume()
}

func (w *world) listed(t *testing.T) *screentest.Driver {
	d := w.start(t, "")
	d.Press("7 enter")
	return d
}

func TestTheTab(t *testing.T) {
	d := newWorld().listed(t)
	d.Golden("storage")
	d.Press("enter")
	d.Sees("It lacks the layer", "How to fix it", "deployment/api in shop", "shop/api:latest #1")
}

func TestItOpensFirstForTheStorageCommand(t *testing.T) {
	w := newWorld()
	w.first = true
	w.start(t, "").Sees("deletes 2 orphans, 50 MiB", "stored 165 MiB")
}

func TestOnlyWhatIsMarkedIsDeleted(t *testing.T) {
	w := newWorld()
	d := w.listed(t)
	d.Press("j space j j space")
	d.Sees("deletes 1 orphan, 20 MiB", "This orphan is locked")
	d.Press("x")
	d.Sees("This cannot be undone", "Deletes 1 orphan, and frees 20 MiB", "It keeps 2 orphans, 40 MiB")
	d.Confirm()
	if !slices.Equal(w.deleted, []model.Blob{{Digest: digestOf("small"), Size: 20 << 20}}) {
		t.Errorf("it deleted %v", w.deleted)
	}
	d.Sees("Freed 20 MiB. Deleted 1 orphan.")
	d.Press("r")
	d.Sees("orphaned 40 MiB", "kept by you")
}

func TestSeveralAreKeptAndUndone(t *testing.T) {
	d := newWorld().listed(t)
	for _, step := range [][2]string{{"A", "0 orphans"}, {"D", "2 orphans"}, {"u", "0 orphans"}, {"u", "2 orphans"}, {"j v j j space", "0 orphans"}, {"u", "2 orphans"}} {
		d.Press(step[0])
		d.Sees("deletes " + step[1])
	}
	d.Press("/ a g e > 3 0 d enter A")
	d.Sees("deletes 1 orphan, 30 MiB")
}

func TestNothingIsDeletedPastAnObstacle(t *testing.T) {
	refused, readOnly := newWorld(), newWorld()
	refused.obstacle = errors.New("over half of the storage")
	for w, reason := range map[*world]string{refused: "", readOnly: "--read-only is set"} {
		d := w.start(t, reason)
		d.Press("7 enter x")
		d.Confirm()
		if d.Sees("Nothing was deleted"); w.deleted != nil {
			t.Errorf("it deleted %v", w.deleted)
		}
	}
}

func TestAFailedListingShowsNothing(t *testing.T) {
	w := newWorld()
	d := w.listed(t)
	w.failure = errors.New("the volume went away")
	d.Press("r")
	d.Sees("the volume went away", "Press enter to list it")
	d.Lacks("DAMAGED")
}
