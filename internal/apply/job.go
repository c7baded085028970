package apply

import (
	"context"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Streams reads and writes single streams. A write makes one attempt.
type Streams interface {
	GetStream(context.Context, model.StreamName) (model.StreamCopy, error)
	UpdateSpec(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error)
	UpdateStatus(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error)
}

// Cluster is what a run needs of the API server.
type Cluster interface {
	Streams
	DeleteImage(ctx context.Context, digest model.Digest, uid string) error
	// WatchOnce never reconnects: wait fails as soon as the watch has ended.
	WatchOnce(ctx context.Context, from *model.Snapshot, arrived func(model.Arrival)) (wait func() error, err error)
	// RefreshImages lists only the streams and the Images again.
	RefreshImages(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error)
}

// Registry is what a run needs of the registry. A delete makes one attempt.
type Registry interface {
	CheckDelete(context.Context) error
	DeleteLayerLink(context.Context, model.StreamName, model.Digest) error
	DeleteManifestLink(context.Context, model.StreamName, model.Digest) error
	DeleteBlob(context.Context, model.Digest) error
}

// Job is one run's input.
type Job struct {
	// Snapshot is what was reviewed; Policy protects on top of the Approval.
	Snapshot *model.Snapshot
	Policy   model.Policy
	Approval *prune.Approval

	// CatchUp reads the cluster and every other source of users again. If only
	// some users cannot be read, it returns the rest along with the error.
	CatchUp func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error)
	// Pins, if set, reads the pins again at each catch-up. They add to Policy's.
	Pins     func() ([]model.Pin, error)
	Cluster  Cluster
	Registry Registry // nil when the policy leaves the registry alone
	Journal  *journal.Writer
	// Storage, if set, tells what each deleted blob freed, and whether it is gone.
	Storage storage.Source
	// Lock, if set, must be held before Unfinished is read and Journal is opened.
	Lock pool.Lock
	// HasBlob, if set, asks the registry before an unfinished run's revision is put back.
	HasBlob HasBlob
	// PausePushes, if set, returns once the registry accepts no push. It is called
	// only if blobs are to go. Whoever sets it lets pushes go on after the run.
	PausePushes func(context.Context) error
	// Trash is written to only if the snapshots have a trash, or Policy asks for one.
	Trash trash.Store
	// Unfinished holds this cluster's journals of runs that were cut short.
	Unfinished []*journal.Log
	// Emit is called from one goroutine at a time.
	Emit func(model.Event)
	Tuning
}

// Tuning is the pace of a run.
type Tuning struct {
	Workers int // the most requests in flight
	Retry   retry.Schedule
	// Batch is how many images go between two checks of the clock. After Stale,
	// the cluster is read again before the next batch.
	Batch int
	Stale time.Duration
	// PushLag is how long a push that the registry has accepted may take to
	// show up as an Image.
	PushLag time.Duration
	// SkipLinks leaves the repositories' links, which no pull needs.
	SkipLinks bool
}

// DefaultTuning suits production servers.
func DefaultTuning() Tuning {
	return Tuning{Workers: 64, Retry: retry.Default(), Batch: 500, Stale: 2 * time.Minute, PushLag: 2 * time.Second}
}
