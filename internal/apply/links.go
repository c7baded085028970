package apply

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

// deleteLinks tidies the repositories. No pull needs a link, and the registry
// refuses some in ordinary cases, so a failure is one warning for them all.
func (r *run) deleteLinks(ctx context.Context, streams []model.StreamWork) error {
	links := func(yield func(model.Event) bool) {
		for _, s := range streams {
			for link := range s.Links() {
				if !yield(link) {
					return
				}
			}
		}
	}
	var once sync.Once
	var first error
	// An outage ends this step without failing the run. If it lasts, the blobs do that.
	_ = pool.Each(ctx, r.pool, links, func(link model.Event) error {
		err := r.deleteLink(ctx, link)
		if err == nil {
			r.reporter.report(link)
			return nil
		}
		once.Do(func() { first = fmt.Errorf("%s in %s: %w", link.Digest.Short(), link.Stream, err) })
		if _, unanswered := errors.AsType[net.Error](err); unanswered {
			return err
		}
		return nil
	})
	if left := (model.Work{Streams: streams}).Counts().Links() - r.reporter.result.Counts.Links(); first != nil {
		r.reporter.warn(model.StepLinks, fmt.Errorf("%d link(s) are left, which is harmless, and usual for copied tags and a read-only registry; the first was %w", left, first))
	}
	return errors.Join(context.Cause(ctx), r.job.Journal.Err())
}

func (r *run) deleteLink(ctx context.Context, link model.Event) error {
	step, send := journal.StepLayerLink, r.job.Registry.DeleteLayerLink
	if link.Manifest {
		step, send = journal.StepManifestLink, r.job.Registry.DeleteManifestLink
	}
	r.job.Journal.Append(journal.Record{Step: step, Stream: link.Stream, Digest: link.Digest})
	if err := r.job.Journal.Err(); err != nil {
		return err
	}
	var refusal error
	err := r.pool.Request(ctx, func(ctx context.Context) error {
		refusal = send(ctx, link.Stream, link.Digest)
		// A 500 is how the registry says that a copied tag has no link.
		if transient, ok := errors.AsType[*model.TransientError](refusal); ok && transient.Throttled {
			return refusal
		}
		return nil
	})
	if err != nil {
		return err
	}
	return refusal
}
