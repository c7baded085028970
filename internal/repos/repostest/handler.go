package repostest

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

var route = regexp.MustCompile(`^/v2/(.+)/(tags|manifests|blobs)/([^/]+)$`)

// Handler serves the registry through the OCI API, with no login, pages, referrers or uploads.
func (r *Registry) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch body, err := r.answer(w.Header(), request); {
		case errors.Is(err, model.ErrNotFound):
			http.Error(w, `{"errors":[{"code":"MANIFEST_UNKNOWN"}]}`, http.StatusNotFound)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			_, _ = w.Write(body)
		}
	})
}

func (r *Registry) answer(header http.Header, request *http.Request) ([]byte, error) {
	ctx, parts := request.Context(), route.FindStringSubmatch(request.URL.Path)
	switch {
	case request.URL.Path == "/v2/":
		return nil, nil
	case request.URL.Path == "/v2/_catalog":
		names, err := r.Repositories(ctx, "")
		return jsonList("repositories", names, model.StreamName.String), err
	case parts == nil:
		return nil, model.ErrNotFound
	}
	name, reference := model.RepositoryName(parts[1]), parts[3]
	digest, _ := model.ParseDigest(reference) // zero for a tag
	ref := model.ManifestRef{Repository: name, Digest: digest}
	switch {
	case parts[2] == "tags":
		listing, err := r.List(ctx, name)
		return jsonList("tags", listing.Tags, func(tag repos.Tag) string { return tag.Name }), err
	case parts[2] == "blobs":
		return r.Config(ctx, name, digest)
	case request.Method == http.MethodPut:
		if !digest.IsZero() {
			reference = ""
		}
		content, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		return nil, r.Put(ctx, ref, reference, "", content)
	case request.Method == http.MethodDelete && digest.IsZero():
		return nil, r.Untag(ctx, ref, reference)
	case request.Method == http.MethodDelete:
		return nil, r.Delete(ctx, ref, nil)
	}
	content, err := r.Manifest(ctx, name, reference)
	if err == nil {
		parsed, _ := repos.ParseManifest(content)
		header.Set("Content-Type", cmp.Or(parsed.MediaType, "application/json"))
		header.Set("Docker-Content-Digest", model.DigestOf(content).String())
	}
	return content, err
}

func jsonList[Item any](key string, items []Item, nameOf func(Item) string) []byte {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	content, _ := json.Marshal(map[string][]string{key: names}) // strings always encode
	return content
}
