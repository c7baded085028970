// Package quay is the adapter for Quay. Its own API, which has push times,
// history and immutable tags, takes an OAuth token and no other login.
package quay

import (
	"context"
	"crypto/rand"
	"net/http"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/generic"
)

// tokenUser is the name under which Quay takes an OAuth token as a password.
const tokenUser = "$oauthtoken"

// Adapter implements repos.Adapter.
type Adapter struct {
	*generic.Client
	// token is empty with a pull secret alone.
	token string
}

// New returns the adapter for a registry that has greeted as Quay.
func New(client *generic.Client, login *authn.AuthConfig) *Adapter {
	if login.Username == tokenUser {
		return &Adapter{Client: client, token: login.Password}
	}
	return &Adapter{Client: client}
}

// Capabilities implements repos.Adapter.
func (a *Adapter) Capabilities() model.Capabilities {
	can := model.Capabilities{
		Kind: "Quay", Undo: "until the namespace's time machine lets go, by default after two weeks",
		Reclaim: "by itself when the namespace's time machine lets go, by default after two weeks, but not that of an image with an OCI referrer",
	}
	if a.token != "" {
		can.Sees, can.Untag = model.SeesHistory, model.UntagEndsLast
	}
	return can
}

// MayListReferrers implements repos.Adapter. Quay cannot delete one, so none is asked for.
func (a *Adapter) MayListReferrers() bool { return false }

// callTags calls Quay's own API for the tags of a repository.
func (a *Adapter) callTags(ctx context.Context, method string, repository model.StreamName, rest string) (generic.Reply, error) {
	return a.Send(ctx, a.Transport, generic.Request{
		Method: method, Path: "/api/v1/repository/" + repository.String() + "/tag/" + rest, Header: http.Header{"Authorization": {"Bearer " + a.token}},
	})
}

// remove succeeds if the tag is not there. orDigest is for Quay 3.12 and older, where a pull secret can delete only a digest.
func (a *Adapter) remove(ctx context.Context, repository model.StreamName, tag string, orDigest model.Digest) (err error) {
	var reply generic.Reply
	byReference := func(reference string) (generic.Reply, error) {
		return a.Do(ctx, generic.PushScope(repository), generic.Request{Method: http.MethodDelete, Path: generic.ManifestPath(repository, reference)})
	}
	if a.token != "" {
		reply, err = a.callTags(ctx, http.MethodDelete, repository, tag)
	} else if reply, err = byReference(tag); reply.Status == http.StatusMethodNotAllowed && !orDigest.IsZero() {
		reply, err = byReference(orDigest.String())
	}
	if err != nil || reply.Status/100 == 2 || reply.Status == http.StatusNotFound {
		return err
	}
	return a.Failure(reply)
}

// CheckDelete implements repos.Adapter, by deleting what cannot exist.
func (a *Adapter) CheckDelete(ctx context.Context, repository model.StreamName) error {
	absent := rand.Text()
	return a.remove(ctx, repository, absent, model.DigestOf([]byte(absent)))
}

// Untag implements repos.Adapter.
func (a *Adapter) Untag(ctx context.Context, manifest model.ManifestRef, tag string) error {
	if err := a.remove(ctx, manifest.Repository, tag, model.Digest{}); err != nil {
		return err
	}
	return a.ConfirmGone(ctx, manifest, tag)
}

// Delete implements repos.Adapter. Quay deletes only tags, and collects what none holds. Going by
// name spares a tag that its cached list did not show yet. The digest is not asked for: that is cached too.
func (a *Adapter) Delete(ctx context.Context, manifest model.ManifestRef, tags []string) error {
	for _, tag := range tags {
		if err := a.remove(ctx, manifest.Repository, tag, manifest.Digest); err != nil {
			return err
		}
	}
	return a.ConfirmGone(ctx, manifest, tags...)
}
