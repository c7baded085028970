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
	reported := map[string]bool{}
	for e := range Entry(r.revisions) {
		reasons := r.missingPlatforms(r.entries[e].image)
		if len(reasons) == 0 {
			continue
		}
		id := r.identify(e)
		if subject := fmt.Sprintf("%s@%s", id.stream, id.digest); !reported[subject] {
			reported[subject] = true
			findings = append(findings, model.Finding{Subject: subject, Verdict: model.Broken, Reasons: reasons})
		}
	}
	return findings
}

func (r *Review) missingPlatforms(index imageID) (reasons []model.FindingReason) {
	for member := range r.family(index) {
		for _, child := range r.images[member].Children {
			if r.imageOf(child.Digest) == none {
				message := fmt.Sprintf("it cannot be pulled for %s: the Image %s is gone", cmp.Or(child.Platform, "one of its platforms"), child.Digest.Short())
				reasons = append(reasons, model.FindingReason{Rule: model.Rule(model.Broken), Message: message})
			}
		}
	}
	return reasons
}
