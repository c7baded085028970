package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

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
	for i := range s.tags {
		for e := range s.tags[i].all() {
			if l.deleted[e] {
				going = append(going, l.entries[e].image)
			} else {
				l.mark(s, l.entries[e].image, nil)
			}
		}
	}
	for _, image := range going {
		l.mark(s, image, work)
	}
}

// mark adds the links of an image that are not yet marked to work, if there is one.
func (l linkSweep) mark(s *stream, image imageID, work *model.StreamWork) {
	for member := range l.family(image) {
		if l.imageMarks[member] == s {
			continue
		}
		l.imageMarks[member] = s
		if work != nil {
			work.ManifestLinks = append(work.ManifestLinks, l.images[member].Digest)
		}
		for _, blob := range l.images[member].Blobs {
			if l.blobMarks[blob] != s && work != nil {
				work.LayerLinks = append(work.LayerLinks, l.blobs.At(blob).Digest)
			}
			l.blobMarks[blob] = s
		}
	}
}
