package prune

import (
	"fmt"
	"time"

	"github.com/prune-review/prune-review/model"
)

// identity is what tells one entry from another. An untagged image has its
// origin for a stream, no tag, and position 0.
type identity struct {
	stream   model.StreamName
	tag      string
	position int // from 1
	digest   model.Digest
	created  time.Time
	// timeless is set in any registry, where a time may be an estimate that changes.
	timeless bool
}

func (c *catalog) identify(e Entry) identity {
	t := c.tagOf(e)
	if t == nil {
		image := &c.images[c.entries[e].image]
		return identity{stream: c.origin(c.entries[e].image), digest: image.Digest, created: image.Created, timeless: c.registry != nil}
	}
	revision := &t.Revisions[e-t.head]
	return identity{t.stream.Name, t.Name, int(e-t.head) + 1, revision.Digest, revision.Created, c.registry != nil}
}

func (id identity) String() string {
	if id.tag == "" {
		return "image " + id.digest.Short()
	}
	return fmt.Sprintf("%s:%s@%s", id.stream, id.tag, id.digest.Short())
}

type tagKey struct {
	stream model.StreamName
	name   string
}

// revisionID tells the revisions of one tag apart, as model.Revision.Is does.
type revisionID struct {
	digest  model.Digest
	created int64
}

type revisionKey struct {
	tagKey
	revisionID
}

func idOf(revision model.Revision) revisionID {
	return revisionID{revision.Digest, revision.Created.Unix()}
}

func (id identity) key() revisionKey {
	if id.timeless {
		id.created = time.Time{}
	}
	return revisionKey{tagKey{id.stream, id.tag}, revisionID{id.digest, id.created.Unix()}}
}
