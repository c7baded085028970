package model

import "iter"

// Work is the requests that carry out a review, in their order.
type Work struct {
	Streams []StreamWork
	Images  []ImageWork
}

// StreamWork is what changes in one stream and its repository.
type StreamWork struct {
	Stream    StreamName
	Revisions int // how many are removed; 0 when only links go
	// RemovedTags lose every revision. MovedTags lose their newest one, and so
	// come to name an older image.
	RemovedTags, MovedTags    []string
	LayerLinks, ManifestLinks []Digest
}

// Links yields the event that the deletion of each link makes.
func (w StreamWork) Links() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for i, digests := range [][]Digest{w.LayerLinks, w.ManifestLinks} {
			for _, digest := range digests {
				if !yield(Event{Step: StepLinks, Kind: Deleted, Count: 1, Stream: w.Stream, Digest: digest, Manifest: i == 1}) {
					return
				}
			}
		}
	}
}

// ImageWork is an Image to delete.
type ImageWork struct {
	Digest Digest
	UID    string
	// Blobs go with it: those that no earlier ImageWork has, and last its
	// manifest. A blob that may not be stored has size 0.
	Blobs []Blob
}

// Counts is how much a run deleted, or would delete.
type Counts struct {
	Streams, Revisions        int
	LayerLinks, ManifestLinks int
	Blobs, Images             int
	Bytes                     int64
}

// Add counts an event of the kind Deleted.
func (c *Counts) Add(event Event) {
	c.Bytes += event.Bytes
	switch {
	case event.Step == StepStreams:
		if !event.Again {
			c.Streams++
		}
		c.Revisions += event.Count
	case event.Step == StepLinks && event.Manifest:
		c.ManifestLinks += event.Count
	case event.Step == StepLinks:
		c.LayerLinks += event.Count
	case event.Step == StepBlobs:
		c.Blobs += event.Count
	case event.Step == StepImages:
		c.Images += event.Count
	}
}

// Links returns the number of links of both kinds.
func (c Counts) Links() int { return c.LayerLinks + c.ManifestLinks }

// Counts adds the work up.
func (w Work) Counts() Counts {
	counts := Counts{Images: len(w.Images)}
	for _, stream := range w.Streams {
		counts.Streams += min(1, stream.Revisions)
		counts.Revisions += stream.Revisions
		counts.LayerLinks += len(stream.LayerLinks)
		counts.ManifestLinks += len(stream.ManifestLinks)
	}
	for _, image := range w.Images {
		counts.Blobs += len(image.Blobs)
		for _, blob := range image.Blobs {
			counts.Bytes += blob.Size
		}
	}
	return counts
}
