package policy

import (
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// alreadyRemoved is the revisions that an earlier run took out and whose images
// are left, as after --untag-only. No count or age applies to an untagged image,
// so they are judged in a snapshot that lists them again.
func alreadyRemoved(snapshot *model.Snapshot, policy model.Policy) approvedEntries {
	relisted, found := relist(snapshot)
	if len(found) == 0 {
		return approvedEntries{}
	}
	return approvedIn(prune.New(relisted, retention(policy)), policy, func(row prune.Row) bool {
		return found[revisionKey{row.Stream, row.Tag, row.Digest}]
	})
}

type revisionKey struct {
	stream model.StreamName
	tag    string
	digest model.Digest
}

// relist returns a copy of a snapshot with the removed revisions in their tags, and which those are.
func relist(snapshot *model.Snapshot) (*model.Snapshot, map[revisionKey]bool) {
	if len(snapshot.Removed) == 0 {
		return snapshot, nil
	}
	relisted := *snapshot
	relisted.Streams = slices.Clone(snapshot.Streams)
	streams, exists := map[model.StreamName]*model.Stream{}, map[model.Digest]bool{}
	for i := range relisted.Streams {
		s := &relisted.Streams[i]
		s.Tags, streams[s.Name] = slices.Clone(s.Tags), s
	}
	for _, image := range snapshot.Images {
		exists[image.Digest] = true
	}
	found := map[revisionKey]bool{}
	for _, removed := range snapshot.Removed {
		s := streams[removed.Stream]
		if s != nil && exists[removed.Digest] && insert(s, removed) {
			found[revisionKey{removed.Stream, removed.Tag, removed.Digest}] = true
		}
	}
	return &relisted, found
}

// insert lists a revision in its place by age, and reports whether it was missing.
func insert(s *model.Stream, removed model.RemovedRevision) bool {
	if s.Tag(removed.Tag) == nil {
		s.Tags = append(s.Tags, model.Tag{Name: removed.Tag})
	}
	tag, revision := s.Tag(removed.Tag), model.Revision{Digest: removed.Digest, Created: removed.Created}
	if slices.ContainsFunc(tag.Revisions, revision.Is) {
		return false
	}
	at := slices.IndexFunc(tag.Revisions, func(r model.Revision) bool { return r.Created.Before(revision.Created) })
	if at < 0 {
		at = len(tag.Revisions)
	}
	tag.Revisions = slices.Concat(tag.Revisions[:at], []model.Revision{revision}, tag.Revisions[at:])
	return true
}
