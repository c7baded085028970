package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// unlink takes the lock. It deletes a link, and returns the registry's status and error code.
func (c *Cluster) unlink(target link) (status int, code string) {
	defer c.lock()()
	_, linked := c.storage.links[target]
	if target.kind == manifestLink {
		switch {
		case !isDigest(target.digest):
			return http.StatusAccepted, "" // deleting a tag succeeds, and does nothing
		case c.stream(target.repo) == nil:
			return http.StatusInternalServerError, "UNKNOWN"
		case c.servesManifest(target):
			return http.StatusMethodNotAllowed, "UNSUPPORTED"
		case !linked:
			return http.StatusNotFound, "MANIFEST_UNKNOWN"
		}
	}
	switch {
	case linked:
		delete(c.storage.links, target)
		return http.StatusAccepted, ""
	case c.servesBlob(target):
		return http.StatusInternalServerError, "UNKNOWN" // it finds the blob, and then no link to remove
	}
	return http.StatusNotFound, "BLOB_UNKNOWN"
}

func (c *Cluster) servesManifest(target link) bool {
	return c.image(target.digest) != nil && slices.Contains(c.servedBy(target.repo), target.digest)
}

// servesBlob needs no link if an image of the stream has the blob.
func (c *Cluster) servesBlob(target link) bool {
	_, linked := c.storage.links[target]
	return c.storage.has(target.digest) && (linked || slices.ContainsFunc(c.servedBy(target.repo), func(digest string) bool {
		return c.image(digest) != nil && slices.Contains(c.blobsOf(digest), target.digest)
	}))
}

// servePull takes the lock.
func (c *Cluster) servePull(w http.ResponseWriter, raw *http.Request, target link) {
	defer c.lock()()
	s := c.stream(target.repo)
	switch {
	case s == nil:
		registryError(w, http.StatusNotFound, "NAME_UNKNOWN")
	case target.listsTags():
		tags := []string{}
		for _, history := range s.Status.Tags {
			tags = append(tags, history.Tag)
		}
		writeJSON(w, http.StatusOK, struct {
			Name string   `json:"name"`
			Tags []string `json:"tags"`
		}{target.repo, tags})
	case target.kind == layerLink:
		c.serveBlob(w, raw, target)
	default:
		if items := itemsOf(s, target.digest); len(items) > 0 {
			target.digest = items[0].Image
		}
		c.serveManifest(w, target)
	}
}

func (c *Cluster) serveManifest(w http.ResponseWriter, target link) {
	m := c.storage.manifests[target.digest]
	if m == nil || !c.servesManifest(target) || m.source == "" && !c.storage.has(target.digest) {
		registryError(w, http.StatusNotFound, "MANIFEST_UNKNOWN")
		return
	}
	writeContent(w, m.mediaType, target.digest, int64(len(c.storage.content[target.digest])), c.storage.content[target.digest])
}

func (c *Cluster) serveBlob(w http.ResponseWriter, raw *http.Request, target link) {
	switch content := c.storage.content[target.digest]; {
	case !c.servesBlob(target):
		registryError(w, http.StatusNotFound, "BLOB_UNKNOWN")
	case content == nil && raw.Method == http.MethodGet:
		registryError(w, http.StatusNotImplemented, "UNSUPPORTED") // a layer has only a size
	default:
		writeContent(w, "application/octet-stream", target.digest, c.storage.blobs[target.digest], content)
	}
}

func writeContent(w http.ResponseWriter, mediaType, digest string, size int64, content []byte) {
	w.Header().Set("Docker-Content-Digest", digest)
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	write(w, http.StatusOK, mediaType, content)
}

// serveCatalog takes the lock. Like the real one, it lists streams and not storage.
func (c *Cluster) serveCatalog(w http.ResponseWriter, r Request) {
	defer c.lock()()
	repos := slices.Sorted(maps.Keys(c.table(c.kind(streamKind)).entries))
	repos = slices.DeleteFunc(repos, func(repo string) bool { return repo <= r.Query.Get("last") })
	n, _ := strconv.Atoi(r.Query.Get("n"))
	if n = min(cmp.Or(max(n, 0), 100), 1000); n < len(repos) {
		repos = repos[:n]
		w.Header().Set("Link", fmt.Sprintf(`</v2/_catalog?last=%s&n=%d>; rel="next"`, url.QueryEscape(repos[n-1]), n))
	}
	writeJSON(w, http.StatusOK, map[string][]string{"repositories": repos})
}
