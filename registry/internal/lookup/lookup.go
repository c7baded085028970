// Package lookup asks any registry for an image, its labels or one of its files.
package lookup

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/oci"
)

const (
	lookupsInFlight = 16
	// lookupTimeout covers the login, the manifest and its children, with their retries.
	lookupTimeout = 30 * time.Second
	// maxTagsListed is the most tags that are given as a hint for a missing one.
	maxTagsListed = 100
)

// Lookup is safe for concurrent use.
type Lookup struct {
	puller   *remote.Puller
	client   *oci.Client
	advise   func(error) error
	platform *v1.Platform
	tagLists sync.Map // repository name to func() []string
}

// New returns a Lookup. The arguments are as in registry.LookupOptions.
func New(client *oci.Client, platform string, advise func(error) error) (l *Lookup, err error) {
	l = &Lookup{client: client, advise: advise}
	if platform != "" {
		l.platform, err = v1.ParsePlatform(platform)
		if err != nil || l.platform.OS == "" || l.platform.Architecture == "" {
			return nil, fault.BadPlatform.Errorf("%q: expected OS/ARCH, as in linux/arm64", platform)
		}
	}
	l.puller, err = remote.NewPuller(append(client.RemoteOptions, remote.WithJobs(lookupsInFlight), remote.WithPageSize(maxTagsListed+1))...)
	return l, err
}

// Close drops the idle connections.
func (l *Lookup) Close() { l.client.Close() }

// Ask asks, in parallel, whether each reference exists. Only a registry's own
// "not found" is model.TagMissing; any failure is model.TagUnverified.
func (l *Lookup) Ask(ctx context.Context, refs []model.ImageRef) map[model.ImageRef]model.Answer {
	answers := make(map[model.ImageRef]model.Answer, len(refs))
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(lookupsInFlight)
	for _, ref := range refs {
		group.Go(func() error {
			answer := l.ask(ctx, ref)
			mu.Lock()
			defer mu.Unlock()
			answers[ref] = answer
			return nil
		})
	}
	_ = group.Wait() // a failure is an answer
	return answers
}

func (l *Lookup) ask(ctx context.Context, image model.ImageRef) model.Answer {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	ref, err := l.client.Parse(image.String())
	if err != nil {
		return l.unverified(err)
	}
	if l.platform == nil {
		err = l.exists(ctx, ref)
	} else {
		err = l.hasPlatform(ctx, ref)
	}
	if lack, ok := errors.AsType[lackError](err); ok {
		return model.NewAnswer(model.TagMissing, "no-platform", string(lack))
	}
	switch {
	case err == nil:
		return model.NewAnswer(model.TagOK, "in-registry", "the registry has it")
	case !oci.IsManifestUnknown(err):
		return l.unverified(oci.Explain(ref, err))
	}
	answer := model.NewAnswer(model.TagMissing, "not-in-registry", "the registry at "+image.Host+" says that it is not there")
	answer.Tags = l.tags(ctx, ref.Context())
	return answer
}

func (l *Lookup) unverified(err error) model.Answer {
	if l.advise != nil {
		err = l.advise(err)
	}
	return model.NewAnswer(model.TagUnverified, "no-answer", err.Error())
}

// exists prefers HEAD, which Docker Hub does not count as a pull.
func (l *Lookup) exists(ctx context.Context, ref name.Reference) error {
	_, err := l.puller.Head(ctx, ref)
	_, unreachable := errors.AsType[oci.UnansweredError](err)
	// Some registries refuse HEAD, or leave the digest out of its reply.
	if status := oci.StatusOf(err); err != nil && !unreachable && (status == 0 || status == http.StatusMethodNotAllowed) {
		_, err = l.puller.Get(ctx, ref)
	}
	return err
}

// tags lists a repository's tags once. They are only a hint, so a list that fails or is long is left out.
func (l *Lookup) tags(ctx context.Context, repository name.Repository) []string {
	list, _ := l.tagLists.LoadOrStore(repository.Name(), sync.OnceValue(func() []string {
		lister, err := l.puller.Lister(ctx, repository)
		if err != nil {
			return nil
		}
		page, err := lister.Next(ctx)
		if err != nil || page.Next != "" || len(page.Tags) > maxTagsListed {
			return nil
		}
		return slices.Sorted(slices.Values(page.Tags))
	}))
	return list.(func() []string)()
}
