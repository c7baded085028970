package remove

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// announce writes the manifests of the batch's repositories to the journal, all of
// them at once: when an index is gone, only the journal tells what was below it.
func (p *pass) announce(ctx context.Context, batch, todo []model.ManifestWork) error {
	inBatch := map[model.StreamName]bool{}
	for _, w := range batch {
		inBatch[w.Repository] = true
	}
	var unwritten []model.ManifestWork
	for _, w := range todo {
		if before, ok := p.announced[w.ManifestRef]; inBatch[w.Repository] && (!ok || before.Stays != w.Stays || !slices.Equal(before.Tags, w.Tags)) {
			unwritten = append(unwritten, w)
		}
	}
	err := pool.Each(ctx, p.run.pool, slices.Values(unwritten), func(w model.ManifestWork) error {
		content, err := p.run.job.Inventory.Content(ctx, w.ManifestRef)
		var parsed repos.Manifest
		if err == nil {
			parsed, err = repos.ParseManifest(content)
		}
		if err != nil {
			p.run.fail(w, "save the manifest of", err)
		} else {
			p.run.job.Journal.Append(journal.Record{Step: journal.StepManifest, Manifest: &journal.Manifest{ManifestWork: w, MediaType: parsed.MediaType, Content: content}})
		}
		p.run.mu.Lock()
		defer p.run.mu.Unlock()
		p.handled[w.ManifestRef] = err != nil
		if err == nil {
			p.announced[w.ManifestRef] = w
		}
		if len(w.After) > 0 {
			p.followers[w.ManifestRef] = w
		}
		return err
	})
	if err != nil {
		return err
	}
	return p.run.job.Journal.Sync()
}

// recordRevisions writes the revisions of some work as any run does, for the history.
func (r *run) recordRevisions(step journal.Step, work []model.ManifestWork) error {
	byRepository := map[model.StreamName][]model.ManifestWork{}
	for _, w := range work {
		byRepository[w.Repository] = append(byRepository[w.Repository], w)
	}
	for _, reviewed := range r.job.Review.Snapshot().Streams {
		if removal := removalFrom(reviewed, byRepository[reviewed.Name]); removal.Len() > 0 {
			r.job.Journal.Append(journal.Record{Step: step, Removal: &removal})
		}
	}
	return r.job.Journal.Err()
}

func removalFrom(reviewed model.Stream, work []model.ManifestWork) model.Removal {
	going := map[string][]model.Digest{}
	for _, w := range work {
		for _, tag := range slices.Concat(w.Tags, w.Earlier) {
			if !w.Stays || slices.Contains(w.Tags, tag) {
				going[tag] = append(going[tag], w.Digest)
			}
		}
	}
	removal := model.Removal{Stream: reviewed.Name}
	for i := 0; len(going) > 0 && i < len(reviewed.Tags); i++ {
		removed := model.TagRemoval{Before: reviewed.Tags[i]}
		for position, revision := range removed.Before.Revisions {
			if slices.Contains(going[removed.Before.Name], revision.Digest) {
				removed.Removed = append(removed.Removed, position)
			}
		}
		if len(removed.Removed) > 0 {
			removal.Tags = append(removal.Tags, removed)
		}
	}
	return removal
}
