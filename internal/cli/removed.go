package cli

import (
	"slices"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/model"
)

// removedRevisions tells a review which image a removed tag named.
type removedRevisions struct {
	// planned is what the saved plan deletes; an earlier run may have untagged it.
	planned []model.RemovedRevision
	// journal is --journal, which counts beside those of the state folder.
	journal string

	all    []model.RemovedRevision
	loaded bool
}

// read reads the journals only once, since a run knows its own removals.
func (r *removedRevisions) read(cluster model.Cluster) []model.RemovedRevision {
	if !r.loaded {
		r.all, r.loaded = slices.Concat(r.planned, apply.ReadRemoved(knownJournals(r.journal), cluster)), true
	}
	return r.all
}

// forget makes the next read see the journal of a run that has just ended.
func (r *removedRevisions) forget() { r.loaded = false }
