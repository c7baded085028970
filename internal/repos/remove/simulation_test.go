package remove

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/repostest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// simulation runs a review while, between any two requests, the registry fails,
// the run is killed, and people push, retag and deploy. It then runs again, undisturbed.
type simulation struct {
	*world
	// approved is the upper bound, and tags holds those that must survive.
	approved map[model.ManifestRef]model.ManifestWork
	tags     map[model.ImageRef]bool
	// unseen holds the tags pushed since their repository was last listed, and checked the
	// repositories listed since the last catch-up. Only both excuse a loss: no registry can close that window.
	unseen     map[model.ImageRef]bool
	checked    map[model.StreamName]bool
	broken     []string
	requests   int
	killAt     int
	killedSize int64
	kill       func()
	disturbs   bool
}

func (s *simulation) breaks(format string, args ...any) {
	s.broken = append(s.broken, fmt.Sprintf(format, args...))
}

var errKilled = errors.New("killed")

func (s *simulation) before(request repostest.Request) error {
	if s.requests++; s.killAt > 0 && s.requests >= s.killAt {
		if info, err := os.Stat(s.journal); s.requests == s.killAt && err == nil {
			s.killedSize = info.Size()
		}
		s.kill()
		return errKilled
	}
	if s.disturbs && s.IntN(25) == 0 {
		s.disturb()
	}
	if s.disturbs && s.IntN(25) == 0 {
		return []error{&model.TransientError{Err: errors.New("503")}, &model.TransientError{Err: errors.New("429"), Throttled: true}, model.ErrForbidden}[s.IntN(3)]
	}
	switch request.Method {
	case "List":
		s.checked[request.Repository] = true
		maps.DeleteFunc(s.unseen, func(ref model.ImageRef, _ bool) bool { return ref.Path == request.Repository.String() })
	case "Delete":
		s.checkDelete(request)
	case "Untag", "Put":
		s.excuse(request.Repository, func(ref model.ImageRef) bool { return ref.Tag == request.Reference })
	}
	return nil
}

// after loses the answer to a write that was applied.
func (s *simulation) after(request repostest.Request) error {
	if s.disturbs && request.Method == "Delete" && s.IntN(10) == 0 {
		return &model.TransientError{Err: errors.New("connection reset")}
	}
	return nil
}

func (s *simulation) disturb() {
	path := paths[s.IntN(len(paths))]
	if s.IntN(2) == 0 {
		s.use(path)
		return
	}
	tag := fmt.Sprint([]string{"pr-", "hotfix-"}[s.IntN(2)], s.IntN(6))
	maps.DeleteFunc(s.tags, func(ref model.ImageRef, _ bool) bool { return ref.Path == path && ref.Tag == tag })
	ref := model.ImageRef{Path: path, Tag: tag, Digest: s.push(path, tag)}
	s.tags[ref], s.unseen[ref] = !s.removes(ref), true
}

func (s *simulation) removes(tag model.ImageRef) bool {
	return slices.Contains(s.approved[model.ManifestRef{Repository: model.RepositoryName(tag.Path), Digest: tag.Digest}].Tags, tag.Tag)
}

func (s *simulation) excuse(name model.StreamName, hit func(model.ImageRef) bool) {
	for ref := range s.unseen {
		if ref.Path == name.String() && s.checked[name] && hit(ref) {
			delete(s.tags, ref)
			s.users = slices.DeleteFunc(s.users, func(user model.ImageRef) bool { return user.Path == ref.Path && user.Tag == ref.Tag })
		}
	}
}

func (s *simulation) checkDelete(request repostest.Request) {
	digest, _ := model.ParseDigest(request.Reference)
	ref, repository := model.ManifestRef{Repository: request.Repository, Digest: digest}, s.registry.Repos[request.Repository]
	work, approved := s.approved[ref]
	if !approved || work.Stays {
		s.breaks("%s was not approved", ref)
	}
	if log, err := journal.Read(s.journal); err != nil || !slices.ContainsFunc(log.Manifests, func(m journal.Manifest) bool { return m.ManifestRef == ref }) {
		s.breaks("%s is not in the journal", ref)
	}
	if !s.disturbs && s.killAt != 0 && slices.ContainsFunc(work.After, func(first model.ManifestRef) bool { return s.registry.Repos[first.Repository].Manifests[first.Digest] }) {
		s.breaks("%s goes before its index or its subject", ref)
	}
	s.excuse(request.Repository, func(tag model.ImageRef) bool { return repository.Tags[tag.Tag] == digest })
}

// simulate returns the invariants that one seed breaks.
func simulate(t *testing.T, seed uint64, plant func(*simulation)) []string {
	s := &simulation{world: newWorld(t, seed), approved: map[model.ManifestRef]model.ManifestWork{}, tags: map[model.ImageRef]bool{}, unseen: map[model.ImageRef]bool{}, checked: map[model.StreamName]bool{}}
	s.populate()
	plant(s)
	review, reader := s.review(prPolicy(s.IntN(2)))
	for _, work := range review.Manifests() {
		s.approved[work.ManifestRef] = work
	}
	for name, repository := range s.registry.Repos {
		for tag, digest := range repository.Tags {
			ref := model.ImageRef{Path: name.String(), Tag: tag, Digest: digest}
			s.tags[ref] = !s.removes(ref)
		}
	}
	collectable, calm := s.registry.Collectable(), seed%3 == 0
	s.registry.Before, s.registry.After, s.caughtUp, s.disturbs, s.killAt = s.before, s.after, func() { clear(s.checked) }, !calm, -1
	if seed%2 == 0 {
		s.killAt = 20 + s.IntN(200)
	}
	ctx, kill := context.WithCancel(t.Context())
	s.kill = kill
	result, _ := s.run(ctx, review, reader)
	killed := ctx.Err() != nil
	if kill(); killed {
		fixture.Must(t, os.Truncate(s.journal, s.killedSize))
	}
	s.disturbs, s.killAt = false, 0
	next, reader := s.review(review.Policy())
	if _, err := s.run(t.Context(), prune.Approve(review.Plan()).Narrow(next.Snapshot(), review.Policy()), reader); err != nil {
		s.breaks("the next run fails: %v", err)
	}
	s.checkNothingIsLost()
	for ref, work := range s.approved {
		if calm && !work.Stays && s.registry.Repos[ref.Repository].Manifests[ref.Digest] {
			s.breaks("%s, with the tags %v and after %v, is left behind", ref, work.Tags, work.After)
		}
	}
	if freed := s.registry.Collectable() - collectable; calm && freed != review.Summary().FreedBytes || calm && !killed && freed != result.Counts.Bytes {
		s.breaks("%d bytes were promised and %d reported, and %d can be collected", review.Summary().FreedBytes, result.Counts.Bytes, freed)
	}
	return s.broken
}

func (s *simulation) checkNothingIsLost() {
	for tag, mustStay := range s.tags {
		if repository := s.registry.Repos[model.RepositoryName(tag.Path)]; mustStay && (repository.Tags[tag.Tag] != tag.Digest || !s.pulls(model.ImageRef{Path: tag.Path, Tag: tag.Tag})) {
			s.breaks("the tag %s is lost", tag)
		}
	}
	for _, user := range s.users {
		if !s.pulls(user) {
			s.breaks("a workload cannot pull %s", user)
		}
	}
}

const seeds = 150

func TestSimulatedRunsLoseNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		if broken := simulate(t, seed, func(*simulation) {}); len(broken) > 0 {
			t.Errorf("seed %d:\n%s", seed, strings.Join(broken, "\n"))
		}
	}
}

// forgetful lists a repository only during a catch-up, and later repeats that answer.
type forgetful struct {
	repos.Adapter
	catchingUp *bool
	listed     map[model.StreamName]repos.Listing
}

func (f forgetful) List(ctx context.Context, name model.StreamName) (listing repos.Listing, err error) {
	if *f.catchingUp {
		f.listed[name], err = f.Adapter.List(ctx, name)
	}
	return repos.Listing{Tags: slices.Clone(f.listed[name].Tags)}, err
}

// boastful claims that a tag can always go alone.
type boastful struct{ repos.Adapter }

func (boastful) Capabilities() model.Capabilities {
	return model.Capabilities{Untag: model.UntagKeepsDigest}
}

func TestTheSimulationFindsPlantedBugs(t *testing.T) {
	t.Parallel()
	for name, plant := range map[string]func(*simulation){
		"no check before a batch": func(s *simulation) {
			catchingUp := true
			s.adapt = func(a repos.Adapter) repos.Adapter {
				catchingUp = true
				return forgetful{a, &catchingUp, map[model.StreamName]repos.Listing{}}
			}
			s.adaptJob = func(job *Job) {
				catchUp := job.CatchUp
				job.CatchUp = func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
					catchingUp = true
					defer func() { catchingUp = false }()
					return catchUp(ctx, previous)
				}
			}
		},
		"users are not read again": func(s *simulation) {
			s.adaptJob = func(job *Job) {
				catchUp := job.CatchUp
				job.CatchUp = func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
					snapshot, err := catchUp(ctx, previous)
					snapshot.References = previous.References
					return snapshot, err
				}
			}
		},
		"no recovery":            func(s *simulation) { s.adaptJob = func(job *Job) { job.Unfinished = nil } },
		"untagging is overrated": func(s *simulation) { s.adapt = func(a repos.Adapter) repos.Adapter { return boastful{a} } },
	} {
		found := false
		for seed := uint64(0); seed < seeds && !found; seed++ {
			found = len(simulate(t, seed, plant)) > 0
		}
		if !found {
			t.Errorf("%s: no seed finds it", name)
		}
	}
}
