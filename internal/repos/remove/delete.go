package remove

import (
	"context"
	"errors"
	"slices"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

// deleteUntilStale deletes in batches, until all is handled or the users must be read again.
func (p *pass) deleteUntilStale(ctx context.Context, todo []model.ManifestWork) error {
	manifests := len(slices.DeleteFunc(slices.Clone(todo), func(w model.ManifestWork) bool { return w.Stays }))
	return p.run.step(model.StepImages, manifests, func() error {
		for !passed(p.run.staleAt) {
			todo = slices.DeleteFunc(todo, func(w model.ManifestWork) bool { return p.handled[w.ManifestRef] })
			batch := p.nextBatch(todo)
			if len(batch) == 0 {
				p.leave(todo)
				return nil
			}
			if err := p.announce(ctx, batch, todo); err != nil {
				return err
			}
			if err := p.deleteBatch(ctx, batch); err != nil || p.run.job.Stale == 0 {
				return err
			}
		}
		return nil
	})
}

// nextBatch takes the work that waits for nothing. What is left of a deleted
// index or subject comes first, since no listing may show it any more.
func (p *pass) nextBatch(todo []model.ManifestWork) []model.ManifestWork {
	var followers, others []model.ManifestWork
	for _, w := range todo {
		switch {
		case slices.ContainsFunc(w.After, func(ref model.ManifestRef) bool { return !p.gone[ref] }):
		case len(w.After) > 0:
			followers = append(followers, w)
		case len(others) < p.run.job.Batch:
			others = append(others, w)
		}
	}
	batch := append(followers, others...)
	return batch[:min(len(batch), p.run.job.Batch)]
}

// leave ends the work that waits for something which stays.
func (p *pass) leave(todo []model.ManifestWork) {
	for _, w := range todo {
		p.handled[w.ManifestRef] = true
		if len(w.Tags) > 0 && p.isOwn() {
			p.run.spare(w, "the index above it, or the image that it signs, stays")
		}
	}
}

func (p *pass) deleteBatch(ctx context.Context, batch []model.ManifestWork) error {
	if err := p.checkRepositories(ctx, batch); err != nil {
		return err
	}
	batch = slices.DeleteFunc(batch, func(w model.ManifestWork) bool {
		if why := p.checks[w.Repository].objection(w, p.run.job.Registry.Capabilities()); why != "" && !p.handled[w.ManifestRef] {
			p.handled[w.ManifestRef] = true
			p.run.spare(w, why)
		}
		return p.handled[w.ManifestRef]
	})
	if err := p.run.recordRevisions(journal.StepRemove, batch); err != nil {
		return err
	}
	done := map[model.ManifestRef]bool{}
	err := pool.Each(ctx, p.run.pool, slices.Values(batch), func(w model.ManifestWork) error {
		if passed(p.checks[w.Repository].trustedUntil) {
			return nil // it comes round again, after another check
		}
		ok, err := p.do(ctx, w)
		p.run.mu.Lock()
		defer p.run.mu.Unlock()
		p.handled[w.ManifestRef], done[w.ManifestRef] = true, ok
		return err
	})
	return errors.Join(err, p.run.recordRevisions(journal.StepPutBack, slices.DeleteFunc(batch, func(w model.ManifestWork) bool { return done[w.ManifestRef] })))
}

var errMoved = errors.New("its tag was pushed again after the review")

// do reports the outcome itself, and whether the work was done.
func (p *pass) do(ctx context.Context, w model.ManifestWork) (bool, error) {
	err := p.send(ctx, w)
	switch {
	case errors.Is(err, errMoved):
		p.run.spare(w, err.Error())
		return false, nil
	case err != nil:
		p.run.fail(w, "delete", err)
		return false, err
	}
	p.run.mu.Lock()
	p.gone[w.ManifestRef] = !w.Stays
	freed := p.holders.Release(w)
	p.freed += freed
	p.run.mu.Unlock()
	if !w.Stays {
		p.run.job.Journal.Append(journal.Record{Step: journal.StepImage, Stream: w.Repository, Digest: w.Digest})
	}
	for _, event := range w.Events(freed, false) {
		p.run.report(event)
	}
	return true, nil
}

// send asks for the tags before each attempt: no registry has a conditional delete.
func (p *pass) send(ctx context.Context, w model.ManifestWork) error {
	registry := p.run.job.Registry
	write := func(tags []string, request func(context.Context) error) error {
		return p.run.pool.Request(ctx, func(ctx context.Context) error {
			for _, tag := range tags {
				switch digest, err := registry.Resolve(ctx, w.Repository, tag); {
				case errors.Is(err, model.ErrNotFound):
				case err != nil:
					return err
				case digest != w.Digest:
					return errMoved
				}
			}
			p.run.mu.Lock()
			p.sent[w.ManifestRef], p.unchecked = w, true
			p.run.mu.Unlock()
			return request(ctx)
		})
	}
	if !w.Stays {
		return write(w.Tags, func(ctx context.Context) error { return registry.Delete(ctx, w.ManifestRef, w.Tags) })
	}
	for _, tag := range w.Tags {
		if err := write([]string{tag}, func(ctx context.Context) error { return registry.Untag(ctx, w.ManifestRef, tag) }); err != nil {
			return err
		}
	}
	return nil
}
