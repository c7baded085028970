package remove

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// RestoreJob is the input of Restore.
type RestoreJob struct {
	Registry repos.Adapter
	// Manifests has each manifest of a repository once.
	Manifests []journal.Manifest
	// Confirm writes. Without it, Report hears what would come back.
	Confirm bool
	// Report is called for each manifest, from one goroutine at a time.
	Report func(Restored)
	Tuning
}

// Restored is what came of one manifest. Its Tags are those that came back.
type Restored struct {
	model.ManifestWork
	// Changed is false if the registry had all of it anyway.
	Changed bool
	// Moved are the tags that were left alone, because they name something else now.
	Moved []string
	Err   error
	// Lost is set if Err says that its content is gone for good.
	Lost bool
}

type restorer struct {
	job  RestoreJob
	pool *pool.Pool
	mu   sync.Mutex
	// outcomes has the error, or nil, of each manifest that was tried.
	outcomes map[model.ManifestRef]error
}

var errCollected = errors.New("the registry has collected")

// Restore puts manifests back with their tags, platforms before their index. It
// never moves a tag, and writes a manifest only once each of its blobs has been read from.
// It fails only if it had to stop; Report hears of each refusal.
func Restore(ctx context.Context, job RestoreJob) error {
	r := &restorer{job: job, pool: pool.New(job.Workers, job.Retry), outcomes: map[model.ManifestRef]error{}}
	for todo := job.Manifests; len(todo) > 0; {
		waiting := map[model.ManifestRef]bool{}
		for _, m := range todo {
			waiting[m.ManifestRef] = true
		}
		var now, later []journal.Manifest
		for _, m := range todo {
			if slices.ContainsFunc(childrenOf(m), func(child model.ManifestRef) bool { return waiting[child] }) {
				later = append(later, m)
			} else {
				now = append(now, m)
			}
		}
		if err := pool.Each(ctx, r.pool, slices.Values(now), func(m journal.Manifest) error { return r.restoreAndReport(ctx, m) }); err != nil {
			return err
		}
		todo = later // no manifest can hold its own digest, so this shrinks
	}
	return nil
}

func childrenOf(m journal.Manifest) (children []model.ManifestRef) {
	parsed, _ := repos.ParseManifest(m.Content) // restore reports one that does not parse
	for _, child := range parsed.Children {
		children = append(children, model.ManifestRef{Repository: m.Repository, Digest: child.Digest})
	}
	return children
}

func (r *restorer) restoreAndReport(ctx context.Context, m journal.Manifest) error {
	outcome := Restored{ManifestWork: m.ManifestWork}
	outcome.Err = r.restore(ctx, m, &outcome)
	if outcome.Err != nil {
		outcome.Tags = m.Tags
	}
	outcome.Lost = errors.Is(outcome.Err, errCollected)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcomes[m.ManifestRef] = outcome.Err
	r.job.Report(outcome)
	if outcome.Lost {
		return nil
	}
	return outcome.Err
}
