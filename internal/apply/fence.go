package apply

import (
	"context"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// UnderLock runs do with streams that refuse every write once the lock has
// lapsed or is lost. What do writes must follow from what it reads itself.
func UnderLock(ctx context.Context, lock pool.Lock, streams Streams, do func(context.Context, Streams) error) error {
	p := pool.New(1, retry.Schedule{})
	return p.UnderLock(ctx, lock, func(ctx context.Context) error { return do(ctx, fencedStreams{streams, p}) })
}

// fencedStreams checks the lock before each write, since one task makes several.
type fencedStreams struct {
	Streams
	pool *pool.Pool
}

func (s fencedStreams) UpdateSpec(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	if err := s.pool.CheckLock(ctx); err != nil {
		return from, err
	}
	return s.Streams.UpdateSpec(ctx, from, want)
}

func (s fencedStreams) UpdateStatus(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	if err := s.pool.CheckLock(ctx); err != nil {
		return from, err
	}
	return s.Streams.UpdateStatus(ctx, from, want)
}
