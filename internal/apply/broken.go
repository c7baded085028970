package apply

import (
	"cmp"
	"fmt"

	"github.com/prune-review/prune-review/model"
)

type brokenImage struct {
	name   string
	lost   string
	listed bool
}

// mayHaveBroken returns the revisions and the untagged images that need
// something that was deleted. A push may have uploaded it again, but asking the
// registry proves nothing: a replica remembers a blob after it has gone.
// It leaves out the planned Images, which are named by digest and UID.
func mayHaveBroken(snapshot *model.Snapshot, deletes *ledger, planned map[model.Digest]string) (broken []brokenImage) {
	finder := lossFinder{deletes: deletes, snapshot: snapshot, imageOf: indexImages(snapshot)}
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
		if uid, isPlanned := planned[image.Digest]; named[image.Digest] || isPlanned && uid == image.UID {
			continue
		}
		if lost := finder.find(image.Digest); lost != "" {
			broken = append(broken, brokenImage{name: fmt.Sprintf("%s@%s", cmp.Or(image.Origin.String(), "image"), image.Digest.Short()), lost: lost})
		}
	}
	return broken
}

type lossFinder struct {
	deletes  *ledger
	snapshot *model.Snapshot
	imageOf  func(model.Digest) *model.Image
}

// find describes something deleted that a pull of the digest needs, or returns "".
func (f lossFinder) find(digest model.Digest) string {
	return f.findBelow(digest, map[model.Digest]bool{})
}

func (f lossFinder) findBelow(digest model.Digest, seen map[model.Digest]bool) string {
	image := f.imageOf(digest)
	switch {
	case f.deletes.has(digest, blobSent):
		return "the manifest " + digest.Short()
	case image == nil && f.deletes.has(digest, imageSent):
		return "the Image " + digest.Short()
	case image == nil, seen[digest]:
		return ""
	}
	seen[digest] = true
	for _, id := range image.Blobs {
		if blob := f.snapshot.Blobs.At(id).Digest; f.deletes.has(blob, blobSent) {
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
