package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var errStreamReplaced = errors.New("the stream was deleted and made anew")

// restorer writes removals back, and must be given the last removed first.
type restorer struct {
	pool    *pool.Pool
	streams Streams
	failed  map[model.StreamName]error
}

func newRestorer(p *pool.Pool, streams Streams) restorer {
	return restorer{pool: p, streams: streams, failed: map[model.StreamName]error{}}
}

// restore refuses a stream once a write to it has failed. A tag goes on naming the
// first revision that comes back to it, so an earlier removal would move it for good.
func (r restorer) restore(ctx context.Context, removal model.Removal) (restored int, err error) {
	if err := r.failed[removal.Stream]; err != nil {
		return 0, err
	}
	restored, err = r.writeBack(ctx, removal)
	r.failed[removal.Stream] = err
	return restored, err
}

// writeBack puts a removal's missing revisions back, and returns their number.
// The status goes first: a spec entry that names a digest needs it to be listed.
func (r restorer) writeBack(ctx context.Context, removal model.Removal) (restored int, err error) {
	// The spec entries are chosen while the revisions are still missing.
	specs := map[string]*model.SpecTag{}
	err = withStream(ctx, r.pool, r.streams, removal.Stream, func(ctx context.Context, streams Streams, stream model.StreamCopy) (err error) {
		if stream.UID != removal.UID {
			return errStreamReplaced
		}
		if missing := prune.Missing(stream.Stream, removal).Len(); missing > 0 {
			want := prune.PutBack(stream.Stream, removal)
			for i, t := range want {
				if i >= len(stream.Tags) || stream.Tags[i].Spec == nil {
					specs[t.Name] = t.Spec
				}
			}
			restored = missing
			stream, err = streams.UpdateStatus(ctx, stream, want)
			if err != nil {
				return err
			}
		}
		want := slices.Clone(stream.Tags)
		for i, t := range want {
			if t.Spec == nil {
				want[i].Spec = specs[t.Name]
			}
		}
		if specsDiffer(stream.Tags, want) {
			_, err = streams.UpdateSpec(ctx, stream, want)
		}
		return err
	})
	return restored, err
}
