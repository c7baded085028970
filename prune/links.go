package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// linkSweep finds the links that each repository no longer needs.
type linkSweep struct {
	review *Review
	// untagged holds the untagged images that go, by where they were pushed.
	untagged map[model.StreamName][]imageID
	// trashed holds the images that stay in the trash, by their old stream, and
	// moving those that go there now. They keep their links.
	trashed map[model.StreamName][]imageID
	moving  map[imageID]bool
	// These hold the last stream in which each image and each blob was visited.
	imageVisitedIn, blobVisitedIn []*stream
}

func newLinkSweep(r *Review) linkSweep {
	sweep := linkSweep{
		review: r, untagged: map[model.StreamName][]imageID{}, trashed: map[model.StreamName][]imageID{}, moving: r.movingToTrash(),
		imageVisitedIn: make([]*stream, len(r.images)), blobVisitedIn: make([]*stream, r.blobs.Len()),
	}
	for _, listed := range r.entries[r.revisions:] {
		switch image, origin := listed.image, r.origin(listed.image); {
		case sweep.moving[image], r.imageHolds[image] > 0 && len(r.trashed[image]) > 0:
			sweep.trashed[origin] = append(sweep.trashed[origin], image)
		case r.images[image].Managed && r.imageHolds[image] == 0:
			sweep.untagged[origin] = append(sweep.untagged[origin], image)
		}
	}
	return sweep
}

func (l linkSweep) collect(s *stream, work *model.StreamWork) {
	going := slices.Clone(l.untagged[s.Name])
	if len(going) == 0 && work.Revisions == 0 {
		return
	}
	for _, image := range l.trashed[s.Name] {
		l.visit(s, image, nil)
	}
	for i := range s.tags {
		for e := range s.tags[i].all() {
			if l.review.deleted[e] && !l.moving[l.review.entries[e].image] {
				going = append(going, l.review.entries[e].image)
			} else {
				l.visit(s, l.review.entries[e].image, nil)
			}
		}
	}
	for _, image := range going {
		l.visit(s, image, work)
	}
}

// visit adds the links of an image that were not yet visited to work, unless that is nil.
func (l linkSweep) visit(s *stream, image imageID, work *model.StreamWork) {
	l.review.walk(image, func(member imageID) bool {
		if l.imageVisitedIn[member] == s {
			return false
		}
		l.imageVisitedIn[member] = s
		if work != nil {
			work.ManifestLinks = append(work.ManifestLinks, l.review.images[member].Digest)
		}
		for _, blob := range l.review.images[member].Blobs {
			if l.blobVisitedIn[blob] != s && work != nil {
				work.LayerLinks = append(work.LayerLinks, l.review.blobs.At(blob).Digest)
			}
			l.blobVisitedIn[blob] = s
		}
		return true
	})
}
