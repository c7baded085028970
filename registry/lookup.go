package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

const (
	lookupsInFlight = 16
	// lookupTimeout covers the login, the manifest and its children, with their retries.
	lookupTimeout = 30 * time.Second
	// maxTagsListed is the most tags that are given as a hint for a missing one.
	maxTagsListed = 100
)

// LookupOptions say how to ask registries.
type LookupOptions struct {
	Trust Trust
	// Platform, as OS/ARCH[/VARIANT], makes an image count only if it has that platform.
	Platform string
}

// Lookup reads from any registry, with the logins of the Docker keychain. It
// never sees a cluster's token. It is safe for concurrent use.
type Lookup struct {
	puller    *remote.Puller
	transport *lookupTransport
	platform  *v1.Platform
	tagLists  sync.Map // repository name to func() []string
}

// NewLookup returns a Lookup. It sends nothing.
func NewLookup(options LookupOptions) (_ *Lookup, err error) {
	l := &Lookup{transport: &lookupTransport{inner: options.Trust.transport(), insecure: options.Trust.Insecure, retries: retry.Default()}}
	if options.Platform != "" {
		if l.platform, err = v1.ParsePlatform(options.Platform); err != nil || l.platform.OS == "" || l.platform.Architecture == "" {
			return nil, fmt.Errorf("--platform %q: expected OS/ARCH, as in linux/arm64", options.Platform)
		}
	}
	l.puller, err = remote.NewPuller(
		remote.WithTransport(l.transport),
		remote.WithAuthFromKeychain(authn.DefaultKeychain),
		remote.WithUserAgent("prune-review"),
		remote.WithJobs(lookupsInFlight),
		remote.WithPageSize(maxTagsListed+1),
		remote.WithRetryBackoff(remote.Backoff{Steps: 1}), // our transport retries
	)
	return l, err
}

// Close drops the idle connections.
func (l *Lookup) Close() { l.transport.inner.CloseIdleConnections() }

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
	ref, err := l.parse(image.String())
	if err != nil {
		return unverified(err)
	}
	if l.platform == nil {
		err = l.exists(ctx, ref)
	} else {
		err = l.hasPlatform(ctx, ref)
	}
	if lack, ok := errors.AsType[platformError](err); ok {
		return model.NewAnswer(model.TagMissing, "no-platform", string(lack))
	}
	switch {
	case err == nil:
		return model.NewAnswer(model.TagOK, "in-registry", "the registry has it")
	case !isManifestUnknown(err):
		return unverified(lookupFailure(ref, err))
	}
	answer := model.NewAnswer(model.TagMissing, "not-in-registry", "the registry at "+image.Host+" says that it is not there")
	answer.Tags = l.tags(ctx, ref.Context())
	return answer
}

func unverified(err error) model.Answer {
	return model.NewAnswer(model.TagUnverified, "no-answer", err.Error())
}

func (l *Lookup) parse(image string) (name.Reference, error) {
	if l.transport.insecure {
		return name.ParseReference(image, name.Insecure)
	}
	return name.ParseReference(image)
}

// exists prefers HEAD, which Docker Hub does not count as a pull.
func (l *Lookup) exists(ctx context.Context, ref name.Reference) error {
	_, err := l.puller.Head(ctx, ref)
	_, unreachable := errors.AsType[unanswered](err)
	// Some registries refuse HEAD, or leave the digest out of its reply.
	if status := statusOf(err); err != nil && !unreachable && (status == 0 || status == http.StatusMethodNotAllowed) {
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
