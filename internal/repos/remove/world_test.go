package remove

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/inventory"
	"github.com/prune-review/prune-review/internal/repos/repostest"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var cluster = model.RegistryCluster("registry.example")

// world is a registry with its users.
type world struct {
	t *testing.T
	*rand.Rand
	registry *repostest.Registry
	// users are pull specs, less their host.
	users   []model.ImageRef
	journal string
	made    int
	// adapt and adaptJob plant a bug.
	adapt    func(repos.Adapter) repos.Adapter
	adaptJob func(*Job)
	// caughtUp, if set, hears of the end of each catch-up.
	caughtUp func()
}

func newWorld(t *testing.T, seed uint64) *world {
	return &world{
		t: t, Rand: rand.New(rand.NewPCG(seed, 16)), registry: repostest.New(), journal: filepath.Join(t.TempDir(), "run.jsonl"),
		adapt: func(a repos.Adapter) repos.Adapter { return a }, adaptJob: func(*Job) {},
	}
}

var paths = []string{"app", "team/app", "org/team/sub/app"}

func (w *world) image() model.Digest {
	w.made++
	return w.registry.Image(fmt.Sprint(w.made), time.Date(2024, 1, 1, w.made, 0, 0, 0, time.UTC))
}

func (w *world) manifestOf(path string) model.Digest {
	all := slices.SortedFunc(maps.Keys(w.registry.Repos[model.RepositoryName(path)].Manifests), model.Digest.Compare)
	all = slices.DeleteFunc(all, func(digest model.Digest) bool {
		return !w.registry.Pulls(model.RepositoryName(path), digest.String()) || !w.registry.Parsed(digest).Subject.IsZero() || w.isSignature(digest)
	})
	if len(all) == 0 {
		return w.registry.Push(path, w.image())
	}
	return all[w.IntN(len(all))]
}

func (w *world) isSignature(digest model.Digest) bool {
	return len(w.registry.Parsed(digest).Blobs) == 0 && len(w.registry.Parsed(digest).Children) == 1
}

// push tags a new image, one that is there, one of another repository, or an index that shares a platform.
func (w *world) push(path, tag string) model.Digest {
	r, name := w.registry, path+":"+tag
	switch other := w.manifestOf(paths[w.IntN(len(paths))]); w.IntN(6) {
	case 0:
		return r.Push(name, w.manifestOf(path))
	case 1:
		return r.Push(name, r.Index(w.manifestOf(path), r.Push(path, w.image())))
	case 2:
		return r.Push(name, r.Index(r.Push(path, w.image()), r.Push(path, w.image())))
	case 3:
		if len(r.Parsed(other).Children) == 0 {
			return r.Push(name, other)
		}
	}
	return r.Push(name, w.image())
}

// use adds a workload that names something which can be pulled now.
func (w *world) use(path string) {
	user := model.ImageRef{Path: path, Digest: w.manifestOf(path)}
	if tags := slices.Sorted(maps.Keys(w.registry.Repos[model.RepositoryName(path)].Tags)); w.IntN(2) == 0 {
		user = model.ImageRef{Path: path, Tag: tags[w.IntN(len(tags))]}
	}
	if w.pulls(user) {
		w.users = append(w.users, user)
	}
}

func (w *world) pulls(ref model.ImageRef) bool {
	return w.registry.Pulls(model.RepositoryName(ref.Path), ref.Tag+ref.Digest.String())
}

func (w *world) populate() {
	r := w.registry
	r.Can.Untag, r.WithReferrers = model.UntagEffect(w.IntN(3)), w.IntN(2) == 0
	for _, path := range paths {
		r.Push(path+":stable", w.image())
	}
	for _, path := range paths {
		for i := range 6 {
			pushed := w.push(path, fmt.Sprint([]string{"pr-", "pr-", "pr-", "v"}[w.IntN(4)], i))
			switch w.IntN(5) {
			case 0:
				r.Push(path+":"+repostest.SignatureTag(pushed), r.Index(r.Push(path, r.Referrer("signature in "+path, pushed))))
			case 1:
				if r.WithReferrers {
					r.Push(path, r.Referrer("sbom", pushed))
				}
			}
		}
		if w.IntN(2) == 0 {
			w.use(path)
		}
	}
}

func (w *world) reader() *inventory.Reader {
	return inventory.New(inventory.Options{Adapter: w.adapt(w.registry), AgeFromBuilt: true, Workers: 1, Retry: retry.Schedule{Attempts: 2, Patience: time.Hour}})
}

func (w *world) read(ctx context.Context, reader *inventory.Reader) (*model.Snapshot, error) {
	snapshot := &model.Snapshot{Cluster: cluster}
	for i, user := range w.users {
		user.Host = "elsewhere.example"
		snapshot.References = append(snapshot.References, model.Reference{User: &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Name: fmt.Sprint(i)}}, Text: user.String()})
	}
	return snapshot, reader.Fill(ctx, snapshot, nil)
}

func prPolicy(keep int) model.Policy {
	return model.Policy{KeepTagRevisions: 3, Rules: []model.TagRule{{Tags: []model.Glob{"pr-*"}, KeepTags: &keep}}}
}

func (w *world) review(policy model.Policy) (*prune.Review, *inventory.Reader) {
	reader := w.reader()
	snapshot, err := w.read(w.t.Context(), reader)
	fixture.Must(w.t, err)
	return prune.New(snapshot, policy), reader
}

func (w *world) run(ctx context.Context, review *prune.Review, reader *inventory.Reader) (model.Result, error) {
	unfinished, err := journal.Unfinished([]string{w.journal}, cluster)
	fixture.Must(w.t, err)
	writer, err := journal.Open(w.journal, cluster)
	fixture.Must(w.t, err)
	defer func() { _ = writer.Close() }()
	job := Job{
		Review: review, Registry: w.adapt(w.registry), Inventory: reader, Journal: writer, Unfinished: unfinished, Emit: func(model.Event) {},
		Tuning: Tuning{Workers: 1, Retry: retry.Schedule{Attempts: 2, Patience: time.Hour}, Batch: 1 + w.IntN(8), Stale: time.Duration(w.IntN(2)) * time.Hour},
		CatchUp: func(ctx context.Context, _ *model.Snapshot) (*model.Snapshot, error) {
			if w.caughtUp != nil {
				defer w.caughtUp()
			}
			return w.read(ctx, reader)
		},
	}
	w.adaptJob(&job)
	return Run(ctx, job)
}
