package apply

import (
	"context"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

type blobPlace struct {
	stream model.StreamName
	blob   model.Digest
}

type answer uint8

const (
	unknown answer = iota + 1
	served
	notServed
)

// blobCheck finds out whether an unlisted image still has all its blobs.
type blobCheck struct {
	Restoration
	review     *prune.Review
	answers    map[blobPlace]answer
	unverified error
	// deleted and unlinked are the blobs that some journal has a delete for.
	deleted, unlinked map[model.Digest]bool
}

func (c *blobCheck) readLogs() {
	c.deleted, c.unlinked = map[model.Digest]bool{}, map[model.Digest]bool{}
	for _, log := range append([]*journal.Log{c.Log}, c.Others...) {
		for _, blob := range log.Blobs {
			c.deleted[blob] = true
		}
		for _, blob := range log.Links {
			c.unlinked[blob] = true
		}
	}
}

// damage tells why an image could not be pulled from a stream, or returns "".
func (c *blobCheck) damage(ctx context.Context, stream model.StreamName, digest model.Digest) string {
	if digest.IsZero() {
		return ""
	}
	image := c.review.Image(digest)
	if image == nil {
		return "its image is gone"
	}
	if !image.Managed {
		return "" // what is not stored is pulled from upstream again
	}
	for _, needed := range c.review.Needs(digest) {
		// The registry serves no manifest of an unlisted image, and no blob whose
		// link is gone, though it still has them.
		state := unknown
		if _, isLayer := c.Snapshot.Blobs.Find(needed); isLayer {
			if state = c.ask(ctx, stream, needed); state == notServed && image.Origin != stream {
				state = c.ask(ctx, image.Origin, needed) // a copied tag has no links
			}
		} else if c.review.Image(needed) == nil {
			return "the index has lost its image " + needed.Short()
		}
		if state != served && c.deleted[needed] || state == notServed && !c.unlinked[needed] {
			return "it has lost the blob " + needed.Short()
		}
	}
	return ""
}

func (c *blobCheck) ask(ctx context.Context, stream model.StreamName, blob model.Digest) answer {
	at := blobPlace{stream, blob}
	if c.answers[at] == 0 && c.unverified == nil {
		var has bool
		c.unverified = c.Retry.Do(ctx, func() (err error) { has, err = c.HasBlob(ctx, stream, blob); return err })
		if c.answers[at] = notServed; has {
			c.answers[at] = served
		}
		if c.unverified != nil {
			c.answers[at] = unknown
		}
	}
	return max(unknown, c.answers[at])
}
