package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// maxConflicts is how often a stream may change under an edit before we give up.
const maxConflicts = 10

// withStream calls edit with a fresh copy of the stream, again on a conflict or
// a transient failure. The edit writes through the Streams that it is given.
func withStream(ctx context.Context, p *pool.Pool, streams Streams, name model.StreamName, edit func(context.Context, Streams, model.StreamCopy) error) (err error) {
	for range maxConflicts {
		err = p.Request(ctx, func(ctx context.Context) error {
			stream, err := streams.GetStream(ctx, name)
			if err != nil {
				return err
			}
			return edit(ctx, fencedStreams{streams, p}, stream)
		})
		if !errors.Is(err, model.ErrConflict) {
			break
		}
	}
	return err
}

// streamsToEdit leaves out the streams that only lose links.
func streamsToEdit(work model.Work) (names []model.StreamName) {
	for _, s := range work.Streams {
		if s.Revisions > 0 {
			names = append(names, s.Stream)
		}
	}
	return names
}

func (r *run) editStreams(ctx context.Context, review *prune.Review, streams []model.StreamName) error {
	err := pool.Each(ctx, r.pool, slices.Values(streams), func(name model.StreamName) error {
		removed, err := r.editStream(ctx, review, name)
		switch {
		case errors.Is(err, model.ErrNotFound):
			return nil // someone deleted the stream
		case pool.Fenced(err):
			return nil // the whole step ends with it
		case err != nil:
			r.reporter.fail(model.StepStreams, "stream "+name.String(), fmt.Errorf("error updating image stream %s to remove image references: %w", name, err))
		case removed > 0:
			r.reporter.report(model.Event{Step: model.StepStreams, Kind: model.Deleted, Stream: name, Count: removed})
		}
		if errors.Is(err, model.ErrForbidden) {
			return nil // the other streams may need fewer rights
		}
		return err
	})
	return errors.Join(err, r.job.Journal.Err())
}

func (r *run) editStream(ctx context.Context, review *prune.Review, name model.StreamName) (removed int, err error) {
	// specs holds the tags whose spec entry an attempt may have removed already.
	specs := map[string]model.Tag{}
	err = withStream(ctx, r.pool, r.job.Cluster, name, func(ctx context.Context, streams Streams, stream model.StreamCopy) error {
		removal := review.Edit(stream.Stream)
		if removal.Len() == 0 {
			return nil // if an earlier attempt got through unanswered, its count stands
		}
		if err := r.requireTrashed(removal); err != nil {
			return err
		}
		if err := r.recordRemoval(removal, specs); err != nil {
			return err
		}
		// The spec goes first: an emptied tag that it still imports comes back at
		// once. Deleting the ImageStreamTag would do both, but it ignores the
		// resourceVersion, and so would take a push that has just landed with it.
		want := prune.TakeOut(stream.Stream, removal)
		var err error
		if specsDiffer(stream.Tags, want) {
			stream, err = streams.UpdateSpec(ctx, stream, want)
			if err != nil {
				return err
			}
		}
		_, err = streams.UpdateStatus(ctx, stream, want)
		removed = removal.Len()
		if errors.Is(err, model.ErrConflict) || pool.Fenced(err) {
			removed = 0
		}
		return err
	})
	if err != nil && len(specs) > 0 {
		r.returnSpecs(ctx, name, specs)
	}
	return removed, err
}

// recordRemoval writes a removal down before it is sent, with the spec entries
// that earlier attempts took.
func (r *run) recordRemoval(removal model.Removal, specs map[string]model.Tag) error {
	removal.Tags = slices.Clone(removal.Tags)
	for i := range removal.Tags {
		t := &removal.Tags[i].Before
		if t.Spec != nil {
			specs[t.Name] = *t
		}
		t.Spec = specs[t.Name].Spec
	}
	r.mu.Lock()
	r.removals, r.unchecked = append(r.removals, removal), true
	r.mu.Unlock()
	return r.job.Journal.Commit(journal.Record{Step: journal.StepRemove, Removal: &removal})
}

// returnSpecs gives its spec entry back to a tag whose status could not be
// written after it. A tag that was pushed to meanwhile stays without: the entry
// would point it at its old source again.
func (r *run) returnSpecs(ctx context.Context, name model.StreamName, specs map[string]model.Tag) (complete bool) {
	err := withStream(ctx, r.pool, r.job.Cluster, name, func(ctx context.Context, streams Streams, stream model.StreamCopy) error {
		want := slices.Clone(stream.Tags)
		for i, t := range want {
			before, ok := specs[t.Name]
			if ok && t.Spec == nil && len(t.Revisions) > 0 && t.Revisions[0].Is(before.Revisions[0]) {
				want[i].Spec = before.Spec
			}
		}
		if !specsDiffer(stream.Tags, want) {
			return nil
		}
		_, err := streams.UpdateSpec(ctx, stream, want)
		return err
	})
	if err != nil && !errors.Is(err, model.ErrNotFound) && !pool.Fenced(err) {
		r.reporter.warn(model.StepStreams, fmt.Errorf("a tag of %s may have lost its spec entry, which the journal holds: %w", name, err))
	}
	return err == nil || errors.Is(err, model.ErrNotFound)
}

// specsDiffer reports whether a spec entry comes or goes. want is in the order of have, and may be longer.
func specsDiffer(have, want []model.Tag) bool {
	for i, t := range want {
		had := i < len(have) && have[i].Spec != nil
		if had != (t.Spec != nil) {
			return true
		}
	}
	return false
}
