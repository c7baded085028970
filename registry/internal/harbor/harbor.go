// Package harbor is the adapter for Harbor 2, whose own API adds push times,
// untagged manifests and immutable tags.
package harbor

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/generic"
)

// Adapter implements repos.Adapter.
type Adapter struct {
	*generic.Client
	header http.Header
}

// New returns the adapter for a registry that has greeted as Harbor.
func New(client *generic.Client, login *authn.AuthConfig) *Adapter {
	a := &Adapter{Client: client, header: http.Header{}}
	if login.Username != "" {
		a.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login.Username+":"+login.Password)))
	}
	return a
}

// Capabilities implements repos.Adapter.
func (a *Adapter) Capabilities() model.Capabilities {
	return model.Capabilities{
		Kind: "Harbor", Sees: model.SeesUntagged,
		Untag: model.UntagEndsLast, // its garbage collection may be set to take whatever has no tag
		Undo:  "until Harbor's next garbage collection",
		Reclaim: "when an administrator runs Harbor's garbage collection (Administration, Clean Up). " +
			"Leave its deletion of untagged artifacts off: it does not know what runs",
	}
}

func (a *Adapter) call(ctx context.Context, method, path string) (generic.Reply, error) {
	return a.Send(ctx, a.Transport, generic.Request{Method: method, Path: "/api/v2.0" + path, Header: a.header})
}

// artifactsPath escapes a repository's slashes twice, since Harbor unescapes them twice.
func artifactsPath(repository model.StreamName) string {
	project, rest, _ := strings.Cut(repository.String(), "/")
	return "/projects/" + project + "/repositories/" + url.PathEscape(url.PathEscape(rest)) + "/artifacts"
}

// remove succeeds if the artifact or the tag is not there.
func (a *Adapter) remove(ctx context.Context, repository model.StreamName, path string) error {
	switch reply, err := a.call(ctx, http.MethodDelete, artifactsPath(repository)+"/"+path); {
	case err != nil || reply.Status == http.StatusOK || reply.Status == http.StatusNotFound:
		return err
	case reply.Status == http.StatusPreconditionFailed:
		return fmt.Errorf("%w: an immutability rule or an index protects it", a.Failure(reply))
	default:
		return a.Failure(reply)
	}
}

// CheckDelete implements repos.Adapter. Harbor checks the right before it looks for the digest.
func (a *Adapter) CheckDelete(ctx context.Context, repository model.StreamName) error {
	return a.remove(ctx, repository, model.DigestOf([]byte(rand.Text())).String())
}

// Untag implements repos.Adapter. The request names the digest too, so a tag that has moved stays.
func (a *Adapter) Untag(ctx context.Context, manifest model.ManifestRef, tag string) error {
	if err := a.remove(ctx, manifest.Repository, manifest.Digest.String()+"/tags/"+tag); err != nil {
		return err
	}
	return a.ConfirmGone(ctx, manifest, tag)
}

// Delete implements repos.Adapter.
func (a *Adapter) Delete(ctx context.Context, manifest model.ManifestRef, _ []string) error {
	if err := a.remove(ctx, manifest.Repository, manifest.Digest.String()); err != nil {
		return err
	}
	return a.ConfirmGone(ctx, manifest, manifest.Digest.String())
}
