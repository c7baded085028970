package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Work lists the requests that carry the review out.
func (r *Review) Work() model.Work {
	var work model.Work
	images := r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] == 0 })
	links := newLinkSweep(r)
	for i := range r.streams {
		stream := r.streamWork(&r.streams[i])
		if !r.policy.KeepBlobs && !r.policy.UntagOnly {
			links.collect(&r.streams[i], &stream)
		}
		if stream.Revisions+len(stream.LayerLinks)+len(stream.ManifestLinks) > 0 {
			work.Streams = append(work.Streams, stream)
		}
	}
	taken := make([]bool, r.blobs.Len())
	work.Images = make([]model.ImageWork, len(images))
	for i, id := range images {
		work.Images[i] = model.ImageWork{Digest: r.images[id].Digest, UID: r.images[id].UID}
		if !r.policy.KeepBlobs {
			work.Images[i].Blobs = r.blobsGoingWith(&r.images[id], taken)
		}
	}
	return work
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
func (r *Review) blobsGoingWith(image *model.Image, taken []bool) []model.Blob {
	var blobs []model.Blob
	for _, id := range image.Blobs {
		if r.blobHolds[id] > 0 || taken[id] {
			continue
		}
		taken[id] = true
		if digest := r.blobs.At(id).Digest; r.imageOf(digest) == none {
			blobs = append(blobs, model.Blob{Digest: digest, Size: r.storedSize(id)})
		}
	}
	if asLayer, ok := r.blobs.Find(image.Digest); !ok || r.blobHolds[asLayer] == 0 {
		blobs = append(blobs, model.Blob{Digest: image.Digest})
	}
	return blobs
}

// linkSweep finds the links that each repository no longer needs.
type linkSweep struct {
	*Review
	// untagged holds the untagged images that go, by where they were pushed.
	untagged map[model.StreamName][]imageID
	// An image or a blob has been dealt with if its mark is the current stream.
	imageMarks, blobMarks []*stream
}

func newLinkSweep(r *Review) linkSweep {
	sweep := linkSweep{r, map[model.StreamName][]imageID{}, make([]*stream, len(r.images)), make([]*stream, r.blobs.Len())}
	for _, listed := range r.entries[r.revisions:] {
		if image := &r.images[listed.image]; image.Managed && r.imageHolds[listed.image] == 0 {
			sweep.untagged[image.Origin] = append(sweep.untagged[image.Origin], listed.image)
		}
	}
	return sweep
}

func (l linkSweep) collect(s *stream, work *model.StreamWork) {
	going := slices.Clone(l.untagged[s.Name])
	if len(going) == 0 && work.Revisions == 0 {
		return
	}
	var staying model.StreamWork
	for i := range s.tags {
		for e := range s.tags[i].all() {
			if l.deleted[e] {
				going = append(going, l.entries[e].image)
			} else {
				l.mark(s, l.entries[e].image, &staying)
			}
		}
	}
	for _, image := range going {
		l.mark(s, image, work)
	}
}

// mark adds to work the links of an image that are not yet marked.
func (l linkSweep) mark(s *stream, image imageID, work *model.StreamWork) {
	for member := range l.family(image) {
		if l.imageMarks[member] == s {
			continue
		}
		l.imageMarks[member] = s
		work.ManifestLinks = append(work.ManifestLinks, l.images[member].Digest)
		for _, blob := range l.images[member].Blobs {
			if l.blobMarks[blob] != s {
				l.blobMarks[blob] = s
				work.LayerLinks = append(work.LayerLinks, l.blobs.At(blob).Digest)
			}
		}
	}
}

// Needs returns every digest that a pull of this one reads: itself, the
// manifests below it, and all their blobs.
func (r *Review) Needs(digest model.Digest) []model.Digest {
	needs := []model.Digest{digest}
	image := r.imageOf(digest)
	for member := range r.family(image) {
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
