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

// Restoration puts back what a journal's runs removed.
type Restoration struct {
	Log *journal.Log
	// Others holds more journals of the cluster, which may tell of lost blobs.
	Others   []*journal.Log
	Snapshot *model.Snapshot
	HasBlob  HasBlob
	Tuning
}

// Restorable is what a Restoration can and cannot bring back.
type Restorable struct {
	// Removals is in the order of writing: the last removed comes back first.
	Removals []model.Removal
	Refused  []error
	// Dangling names the revisions that had no image before the run either.
	Dangling []string
	// Unverified is why the registry could not confirm some blob, or nil.
	Unverified error
}

// Check finds what can come back. It writes nothing.
func (r Restoration) Check(ctx context.Context) (Restorable, error) {
	check := newBlobCheck(prune.New(r.Snapshot, model.DefaultPolicy()), append([]*journal.Log{r.Log}, r.Others...), r.HasBlob, r.Retry)
	streams := map[model.StreamName]model.Stream{}
	for _, s := range r.Snapshot.Streams {
		streams[s.Name] = s
	}
	var found Restorable
	refused := map[string]bool{}
	for _, removal := range slices.Backward(r.Log.Removals) {
		s, exists := streams[removal.Stream]
		removal = prune.Missing(s, removal).Where(func(t model.Tag, position int) bool {
			digest := t.Revisions[position].Digest
			if slices.Contains(removal.Imageless, digest) && check.review.Image(digest) == nil {
				found.Dangling = append(found.Dangling, revisionName(removal.Stream, t, position))
				return false
			}
			problem := "its stream was deleted"
			if exists && s.UID == removal.UID {
				problem = check.damage(ctx, s.Name, digest)
			}
			name := revisionName(removal.Stream, t, position)
			if problem != "" && !refused[name] {
				refused[name] = true
				found.Refused = append(found.Refused, fmt.Errorf("cannot restore %s: %s", name, problem))
			}
			return problem == ""
		})
		if removal.Len() > 0 {
			s.Tags = prune.PutBack(s, removal)
			streams[s.Name] = s
			found.Removals = append(found.Removals, removal)
		}
	}
	found.Unverified = check.unverified
	return found, context.Cause(ctx)
}

// Write puts the removals back in order, and calls done after each.
func (r Restoration) Write(ctx context.Context, streams Streams, removals []model.Removal, done func(model.Removal)) error {
	target := newRestorer(pool.New(1, r.Retry), streams)
	var failures []error
	for _, removal := range removals {
		if ctx.Err() != nil {
			break
		}
		if _, err := target.restore(ctx, removal); err != nil {
			failures = append(failures, fmt.Errorf("cannot restore the revisions of %s: %w", removal.Stream, err))
		} else {
			done(removal)
		}
	}
	return errors.Join(append(failures, context.Cause(ctx))...)
}
