package model

import "time"

// RemovedRevision is a revision that a plan or a journal takes out of its
// stream. Once its tag is gone, nothing in the cluster says which image that named.
type RemovedRevision struct {
	Stream  StreamName
	Tag     string
	Digest  Digest
	Created time.Time
	// Newest is set if the tag named this image.
	Newest bool
	// AsOf is when the plan was made, or when the journal's run began.
	AsOf time.Time
}

// RemovedRevisions returns the revisions that the plan deletes.
func (p Plan) RemovedRevisions() []RemovedRevision {
	if p.Revisions == nil {
		return nil
	}
	var removed []RemovedRevision
	for revision := range p.Revisions {
		if revision.Action == Delete {
			removed = append(removed, RemovedRevision{revision.Stream, revision.Tag, revision.Digest, revision.Created, revision.Position == 1, p.Taken})
		}
	}
	return removed
}

// RemovedRevisions returns what the edit took out, in a run that began at asOf.
func (r Removal) RemovedRevisions(asOf time.Time) []RemovedRevision {
	var removed []RemovedRevision
	for _, t := range r.Tags {
		for _, position := range t.Removed {
			revision := t.Before.Revisions[position]
			removed = append(removed, RemovedRevision{r.Stream, t.Before.Name, revision.Digest, revision.Created, position == 0, asOf})
		}
	}
	return removed
}
