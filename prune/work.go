package prune

import (
	"cmp"
	"iter"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Work lists the requests that carry the review out. Under a policy with a trash,
// the only content in it is that which has expired there.
func (r *Review) Work() model.Work {
	if r.registry != nil {
		return r.manifestsAsWork()
	}
	return model.Work{Streams: slices.Collect(r.streamsWork), Images: slices.AppendSeq(make([]model.ImageWork, 0, r.deletedImages), r.imagesWork)}
}

// Deletions yields what a faultless run of Work would report, without holding it all.
func (r *Review) Deletions() iter.Seq[model.Event] {
	if r.registry != nil {
		return r.manifestDeletions
	}
	return func(yield func(model.Event) bool) {
		for stream := range r.streamsWork {
			if stream.Revisions > 0 && !yield(model.Event{Step: model.StepStreams, Kind: model.Deleted, Stream: stream.Stream, Count: stream.Revisions}) {
				return
			}
			for link := range stream.Links() {
				if !yield(link) {
					return
				}
			}
		}
		for image := range r.imagesWork {
			for _, blob := range image.Blobs {
				if !yield(model.Event{Step: model.StepBlobs, Kind: model.Deleted, Digest: blob.Digest, Count: 1, Bytes: blob.Size}) {
					return
				}
			}
			if !yield(model.Event{Step: model.StepImages, Kind: model.Deleted, Digest: image.Digest, Count: 1}) {
				return
			}
		}
	}
}

func (r *Review) streamsWork(yield func(model.StreamWork) bool) {
	links := newLinkSweep(r)
	for i := range r.streams {
		work := r.streamWork(&r.streams[i])
		if !r.policy.KeepBlobs && !r.policy.UntagOnly {
			links.collect(&r.streams[i], &work)
		}
		if work.Revisions+len(work.LayerLinks)+len(work.ManifestLinks) > 0 && !yield(work) {
			return
		}
	}
}

func (r *Review) imagesWork(yield func(model.ImageWork) bool) {
	taken := make([]bool, r.blobs.Len())
	moving, movingBlobs := r.movingToTrash(), map[model.BlobID]bool{}
	for id := range moving {
		for _, blob := range r.images[id].Blobs {
			movingBlobs[blob] = true
		}
	}
	going := r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] == 0 && !moving[id] })
	// An index goes after all that is below it. Only it records that its platforms
	// go too: without it they would be untagged images, and start anew in the trash.
	slices.SortStableFunc(going, func(a, b imageID) int { return cmp.Compare(r.summaries[a].height, r.summaries[b].height) })
	for _, id := range going {
		work := model.ImageWork{Digest: r.images[id].Digest, UID: r.images[id].UID}
		if !r.policy.KeepBlobs {
			work.Blobs = r.blobsGoingWith(&r.images[id], taken, movingBlobs)
		}
		if !yield(work) {
			return
		}
	}
}

func (r *Review) streamWork(s *stream) model.StreamWork {
	work := model.StreamWork{Stream: s.Name}
	for i := range s.tags {
		t, removed := &s.tags[i], 0
		for e := range t.all() {
			if r.deleted[e] {
				removed++
			}
		}
		work.Revisions += removed
		switch {
		case removed == 0:
		case removed == len(t.Revisions):
			work.RemovedTags = append(work.RemovedTags, t.Name)
		case r.deleted[t.head]:
			work.MovedTags = append(work.MovedTags, t.Name)
		}
	}
	return work
}

// blobsGoingWith returns the image's blobs that nothing holds and that are not
// yet taken. Manifests share the store with layers, so one digest can be both.
func (r *Review) blobsGoingWith(image *model.Image, taken []bool, moving map[model.BlobID]bool) []model.Blob {
	var blobs []model.Blob
	for _, id := range image.Blobs {
		if r.blobHolds[id] > 0 || taken[id] || moving[id] {
			continue
		}
		taken[id] = true
		if digest := r.blobs.At(id).Digest; r.imageOf(digest) == none {
			blobs = append(blobs, model.Blob{Digest: digest, Size: r.storedSize(id)})
		}
	}
	if asLayer, ok := r.blobs.Find(image.Digest); !ok || r.blobHolds[asLayer] == 0 && !moving[asLayer] {
		blobs = append(blobs, model.Blob{Digest: image.Digest})
	}
	return blobs
}

// Needs returns every digest that a pull of this one reads: itself, the
// manifests below it, and all their blobs.
func (r *Review) Needs(digest model.Digest) []model.Digest {
	needs := []model.Digest{digest}
	image := r.imageOf(digest)
	for _, member := range r.family(image) {
		for _, child := range r.images[member].Children {
			needs = append(needs, child.Digest)
		}
	}
	for _, blob := range r.familyBlobs(image) {
		needs = append(needs, r.blobs.At(blob).Digest)
	}
	return needs
}

// Image returns the Image with that digest, or nil.
func (r *Review) Image(digest model.Digest) *model.Image {
	if id := r.imageOf(digest); id != none {
		return &r.images[id]
	}
	return nil
}
