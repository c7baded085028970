package apply

import (
	"context"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// HasBlob asks the registry whether it serves a blob. It fails when it cannot tell.
type HasBlob func(context.Context, model.StreamName, model.Digest) (bool, error)

type streamBlob struct {
	stream model.StreamName
	blob   model.Digest
}

type answer uint8

const (
	unknown answer = iota
	served
	notServed
)

// blobCheck finds out whether an unlisted image still has all its blobs.
type blobCheck struct {
	review   *prune.Review
	hasBlob  HasBlob
	schedule retry.Schedule
	answers  map[streamBlob]answer
	// unverified is the registry's first failure, after which it is not asked again.
	unverified error
	// deleted and unlinked are the blobs that some journal has a delete for.
	deleted, unlinked map[model.Digest]bool
}

func newBlobCheck(review *prune.Review, logs []*journal.Log, hasBlob HasBlob, schedule retry.Schedule) *blobCheck {
	c := &blobCheck{
		review: review, hasBlob: hasBlob, schedule: schedule,
		answers: map[streamBlob]answer{}, deleted: map[model.Digest]bool{}, unlinked: map[model.Digest]bool{},
	}
	for _, log := range logs {
		for _, blob := range log.Blobs {
			c.deleted[blob] = true
		}
		for _, blob := range log.Links {
			c.unlinked[blob] = true
		}
	}
	return c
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
		if _, isLayer := c.review.Snapshot().Blobs.Find(needed); isLayer {
			state = c.ask(ctx, stream, needed)
			if state == notServed && image.Origin != stream {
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
	at := streamBlob{stream, blob}
	if c.answers[at] != unknown || c.unverified != nil {
		return c.answers[at]
	}
	var has bool
	c.unverified = c.schedule.Do(ctx, func() (err error) {
		has, err = c.hasBlob(ctx, stream, blob)
		return err
	})
	switch {
	case c.unverified != nil:
		return unknown
	case has:
		c.answers[at] = served
	default:
		c.answers[at] = notServed
	}
	return c.answers[at]
}
