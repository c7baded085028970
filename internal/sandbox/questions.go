package sandbox

import (
	"maps"
	"slices"

	imagev1 "github.com/openshift/api/image/v1"
)

// State is what pruning can change, in a form that go-cmp compares. Its slices are sorted, but
// for revisions.
type State struct {
	Tags   map[string][]string // digests by "namespace/stream:tag", newest first
	Images []string
	Blobs  []string
	Links  []string // "namespace/stream/blobs/DIGEST" and "namespace/stream/manifests/DIGEST"
}

// State returns the cluster's present state.
func (c *Cluster) State() State {
	defer c.lock()()
	state := State{
		Tags:   map[string][]string{},
		Images: slices.Sorted(maps.Keys(c.table(c.kind(imageKind)).entries)),
		Blobs:  slices.Sorted(maps.Keys(c.storage.blobs)),
	}
	for repo := range c.table(c.kind(streamKind)).entries {
		for _, history := range c.stream(repo).Status.Tags {
			state.Tags[repo+":"+history.Tag] = digestsOf(history.Items)
		}
	}
	for l := range c.storage.links {
		state.Links = append(state.Links, l.repo+"/"+string(l.kind)+"/"+l.digest)
	}
	slices.Sort(state.Links)
	return state
}

// Revisions returns the digests of "namespace/stream:tag", newest first.
func (c *Cluster) Revisions(tag string) []string {
	defer c.lock()()
	repo, name := splitTag(tag)
	if s := c.stream(repo); s != nil {
		return digestsOf(itemsOf(s, name))
	}
	return nil
}

func digestsOf(items []imagev1.TagEvent) []string {
	var digests []string
	for _, item := range items {
		digests = append(digests, item.Image)
	}
	return digests
}

// HasImage reports whether the Image object exists.
func (c *Cluster) HasImage(digest string) bool {
	defer c.lock()()
	return c.image(digest) != nil
}

// HasBlob reports whether the registry stores the blob.
func (c *Cluster) HasBlob(digest string) bool {
	defer c.lock()()
	return c.storage.has(digest)
}

// Blobs returns the digests of an image's manifest, config and layers, stored or not.
func (c *Cluster) Blobs(digest string) []string {
	defer c.lock()()
	return c.blobsOf(digest)
}

func (c *Cluster) blobsOf(digest string) []string {
	if m := c.storage.manifests[digest]; m != nil {
		return append([]string{digest}, m.blobs...)
	}
	return []string{digest}
}

// RemoveBlob loses a blob, as a faulty disk or another pruner would.
func (c *Cluster) RemoveBlob(digest string) {
	defer c.lock()()
	delete(c.storage.blobs, digest)
}

// StoredBytes returns the size of all blobs: layers, configs and manifests.
func (c *Cluster) StoredBytes() int64 {
	defer c.lock()()
	var total int64
	for _, size := range c.storage.blobs {
		total += size
	}
	return total
}

// Orphans returns the blobs that no Image accounts for, which only a hard prune could free.
func (c *Cluster) Orphans() []string {
	defer c.lock()()
	orphans := maps.Clone(c.storage.blobs)
	for digest := range c.table(c.kind(imageKind)).entries {
		for _, blob := range c.blobsOf(digest) {
			delete(orphans, blob)
		}
	}
	return slices.Sorted(maps.Keys(orphans))
}

// WhyUnpullable returns "" if a node of any platform could pull repo@digest, and else the cause.
func (c *Cluster) WhyUnpullable(repo, digest string) string {
	defer c.lock()()
	if !slices.Contains(c.servedBy(repo), digest) {
		return "the stream " + repo + " does not list " + digest
	}
	return c.whyIncomplete(digest)
}

// Broken returns the revisions that streams list and that have lost an Image or a blob, as
// causes by "namespace/stream@digest". Those that never had an Image do not count.
func (c *Cluster) Broken() map[string]string {
	defer c.lock()()
	broken := map[string]string{}
	for repo := range c.table(c.kind(streamKind)).entries {
		for _, digest := range c.listedBy(repo) {
			if why := c.whyIncomplete(digest); why != "" && c.storage.manifests[digest] != nil {
				broken[repo+"@"+digest] = why
			}
		}
	}
	return broken
}

func (c *Cluster) whyIncomplete(digest string) string {
	if c.image(digest) == nil {
		return "the Image " + digest + " is gone"
	}
	m := c.storage.manifests[digest]
	if m == nil || m.source != "" {
		return "" // its content is another registry's concern
	}
	for _, blob := range c.blobsOf(digest) {
		if !c.storage.has(blob) {
			return "the blob " + blob + " is gone"
		}
	}
	for _, child := range m.children {
		if why := c.whyIncomplete(child); why != "" && c.storage.manifests[child] != nil {
			return why
		}
	}
	return ""
}

func (c *Cluster) listedBy(repo string) []string {
	var digests []string
	if s := c.stream(repo); s != nil {
		for _, history := range s.Status.Tags {
			digests = append(digests, digestsOf(history.Items)...)
		}
	}
	return digests
}

// servedBy returns the digests that a stream lists, and their direct children.
func (c *Cluster) servedBy(repo string) []string {
	digests := c.listedBy(repo)
	for _, digest := range digests {
		if image := c.image(digest); image != nil {
			for _, child := range image.DockerImageManifests {
				digests = append(digests, child.Digest)
			}
		}
	}
	return digests
}
