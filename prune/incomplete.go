package prune

import (
	"cmp"
	"fmt"

	"github.com/prune-review/prune-review/model"
)

// incompleteIndexes gives a finding for each listed index that names an Image
// which does not exist. The registry accepts such an index, and cannot serve
// that platform.
func (r *Review) incompleteIndexes() []model.Finding {
	var findings []model.Finding
	reported, incomplete := map[string]bool{}, r.aboveMissingImages()
	for e := range Entry(r.revisions) {
		image := r.entries[e].image
		if !incomplete[image] {
			continue
		}
		id := r.identify(e)
		if subject := fmt.Sprintf("%s@%s", id.stream, id.digest); !reported[subject] {
			reported[subject] = true
			findings = append(findings, model.Finding{Subject: subject, Verdict: model.Broken, Reasons: r.missingPlatforms(image)})
		}
	}
	return findings
}

// aboveMissingImages returns the indexes below which, at any depth, an Image does not exist.
func (x *imageIndex) aboveMissingImages() map[imageID]bool {
	var parents []imageID
	for child, indexes := range x.parents {
		if x.imageOf(child) == none {
			parents = append(parents, indexes...)
		}
	}
	above := map[imageID]bool{}
	for _, index := range reachable(parents, x.parentsOf) {
		above[index] = true
	}
	return above
}

func (r *Review) missingPlatforms(index imageID) (reasons []model.FindingReason) {
	for _, member := range r.family(index) {
		for _, child := range r.images[member].Children {
			if r.imageOf(child.Digest) == none {
				message := fmt.Sprintf("it cannot be pulled for %s: the Image %s is gone", cmp.Or(child.Platform, "one of its platforms"), child.Digest.Short())
				reasons = append(reasons, model.FindingReason{Rule: model.Rule(model.Broken), Message: message})
			}
		}
	}
	return reasons
}
