package apply

import (
	"cmp"
	"fmt"

	"github.com/prune-review/prune-review/model"
)

// sentDeletes holds the blobs and the Images for which a delete was sent.
type sentDeletes struct {
	blobs, images map[model.Digest]bool
	// planned holds the UID of each Image that was to go.
	planned map[model.Digest]string
}

type brokenImage struct {
	name   string
	lost   string
	listed bool
}

// mayHaveBroken returns the revisions and the untagged images that need
// something that was deleted. A push may have uploaded it again, but asking the
// registry proves nothing: a replica remembers a blob after it has gone.
func (d sentDeletes) mayHaveBroken(snapshot *model.Snapshot) (broken []brokenImage) {
	finder := lossFinder{deletes: d, snapshot: snapshot, byDigest: make(map[model.Digest]*model.Image, len(snapshot.Images))}
	for i := range snapshot.Images {
		finder.byDigest[snapshot.Images[i].Digest] = &snapshot.Images[i]
	}
	named := map[model.Digest]bool{}
	for _, stream := range snapshot.Streams {
		for _, tag := range stream.Tags {
			for position, revision := range tag.Revisions {
				if lost := finder.find(revision.Digest); lost != "" {
					named[revision.Digest] = true
					broken = append(broken, brokenImage{name: revisionName(stream.Name, tag, position), lost: lost, listed: true})
				}
			}
		}
	}
	for _, image := range snapshot.Images {
		if uid, planned := d.planned[image.Digest]; named[image.Digest] || planned && uid == image.UID {
			continue
		}
		if lost := finder.find(image.Digest); lost != "" {
			broken = append(broken, brokenImage{name: fmt.Sprintf("%s@%s", cmp.Or(image.Origin.String(), "image"), image.Digest.Short()), lost: lost})
		}
	}
	return broken
}

type lossFinder struct {
	deletes  sentDeletes
	snapshot *model.Snapshot
	byDigest map[model.Digest]*model.Image
}

// find describes something deleted that a pull of the digest needs, or returns "".
func (f lossFinder) find(digest model.Digest) string {
	return f.findBelow(digest, map[model.Digest]bool{})
}

func (f lossFinder) findBelow(digest model.Digest, seen map[model.Digest]bool) string {
	image := f.byDigest[digest]
	switch {
	case f.deletes.blobs[digest]:
		return "the manifest " + digest.Short()
	case image == nil && f.deletes.images[digest]:
		return "the Image " + digest.Short()
	case image == nil, seen[digest]:
		return ""
	}
	seen[digest] = true
	for _, id := range image.Blobs {
		if blob := f.snapshot.Blobs.At(id).Digest; f.deletes.blobs[blob] {
			return "the blob " + blob.Short()
		}
	}
	for _, child := range image.Children {
		if lost := f.findBelow(child.Digest, seen); lost != "" {
			return lost + " of its platform " + cmp.Or(child.Platform, child.Digest.Short())
		}
	}
	return ""
}
