package journal

import (
	"math"
	"os"
	"time"

	"github.com/prune-review/prune-review/model"
)

// removedTagsMemory bounds what every review spends on reading old journals.
const removedTagsMemory = 30 * 24 * time.Hour

// RemovedRevisions returns what the cluster's recent journals took out of its streams.
// It passes over what it cannot read: a review keeps more without a record.
func RemovedRevisions(paths []string, cluster model.Cluster) []model.RemovedRevision {
	var removed []model.RemovedRevision
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) < removedTagsMemory {
			removed = append(removed, removedIn(path, cluster)...)
		}
	}
	return removed
}

func removedIn(path string, cluster model.Cluster) (removed []model.RemovedRevision) {
	// Removals come first, so the rest of a journal that counts them is left unread.
	left := math.MaxInt
	if outcome := soleOutcome(firstAndLast(path)); outcome != nil {
		left = outcome.Removals
	}
	var start Record
	_ = scan(path, func(l line) bool {
		if start.Step == stepStart && l.contentStep() != "" {
			return true
		}
		r, err := l.record()
		switch {
		case err != nil:
			return true
		case r.Step == stepStart:
			start = r
		}
		if start.APIVersion != model.APIVersion || start.Cluster.Server != cluster.Server {
			return false
		}
		if r.Step == StepRemove && wellFormed(r.Removal) {
			removed = append(removed, r.Removal.RemovedRevisions(start.Time)...)
			left--
		}
		return left > 0
	})
	return removed
}
