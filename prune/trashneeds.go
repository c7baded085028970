package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// trashNeeds are the rules that bring a revision back from the trash.
var trashNeeds = inUse | pinned | mentioned | setOf(model.RuleSignature, model.RuleTagStays)

// NeededInTrash returns the revisions in the trash that something names, by digest
// or by their old tag, and those that must come back with them. Only revisions
// whose stream still exists are among them.
func NeededInTrash(snapshot *model.Snapshot, policy model.Policy) map[*model.TrashEntry]model.Reason {
	if len(snapshot.State.Trash) == 0 {
		return nil
	}
	// A reference to a removed tag leads nowhere. So ask what would hold the
	// revisions if they were still there.
	merged, approval := mergeTrash(snapshot)
	policy.Namespace, policy.Include, policy.Exclude, policy.UntagOnly = "", nil, nil, false
	policy.Trash = 1 // what waits in the trash must not keep its neighbours
	r := approval.Narrow(merged, policy)

	reasons := map[revisionKey]model.Reason{}
	for e := range Entry(r.revisions) {
		if set := r.rules[e] & trashNeeds; set != 0 && r.mode.planRule(e) == model.RuleInPlan {
			reasons[r.identify(e).key()] = r.firstReason(e, set)
		}
	}
	needed, streams := map[*model.TrashEntry]model.Reason{}, streamsByName(snapshot.Streams)
	for _, shard := range snapshot.State.Trash {
		missing := missingRevisions(streams, shard)
		for i := range shard.Entries {
			entry := &shard.Entries[i]
			if entry.Before == nil || !missing[trashPosition{entry.Stream, entry.Before.Name, entry.Position}] {
				continue
			}
			reason, ok := reasons[revisionKey{tagKey{entry.Stream, entry.Before.Name}, idOf(entry.Before.Revisions[entry.Position])}]
			if ok && streams[entry.Stream].UID == entry.UID {
				needed[entry] = reason
			}
		}
	}
	return needed
}

// firstReason gives the strongest rule of a set, with its facts.
func (r *Review) firstReason(e Entry, set RuleSet) model.Reason {
	s := r.subjectOf(e)
	for i := range rules {
		if set&(1<<i) != 0 {
			return rules[i].reason(&s)
		}
	}
	return model.Reason{}
}

// mergeTrash returns a copy of the snapshot with the trash back in its streams,
// and the approval to remove just that again.
func mergeTrash(snapshot *model.Snapshot) (*model.Snapshot, *Approval) {
	merged, approval := *snapshot, newApproval(snapshot.Taken)
	approval.guards = trashNeeds
	merged.Streams = slices.Clone(snapshot.Streams)
	streams := streamsByName(merged.Streams)
	granted, wereNewest := map[revisionKey]bool{}, map[revisionKey]bool{}
	for _, shard := range slices.Backward(snapshot.State.Trash) {
		for _, entry := range shard.Entries {
			if entry.Before == nil {
				approval.digests.grantImage(entry.Digest, grant{})
			}
		}
		for _, removal := range shard.Removals() {
			s := streams[removal.Stream]
			if s == nil || s.UID != removal.UID {
				continue
			}
			removal = Missing(*s, removal)
			s.Tags = PutBack(*s, removal)
			for _, t := range removal.Tags {
				for _, position := range t.Removed {
					key := revisionKey{tagKey{s.Name, t.Before.Name}, idOf(t.Before.Revisions[position])}
					approval.addGrant(key, true, 0)
					granted[key], wereNewest[key] = true, wereNewest[key] || position == 0
				}
			}
		}
	}
	for _, s := range merged.Streams {
		for i, t := range s.Tags {
			key := tagKey{s.Name, t.Name}
			if approval.tags[key] == nil {
				continue
			}
			approval.tags[key].keepsSome = slices.ContainsFunc(t.Revisions, func(r model.Revision) bool { return !granted[revisionKey{key, idOf(r)}] })
			if head := (revisionKey{key, idOf(t.Revisions[0])}); granted[head] && !wereNewest[head] {
				// The tag never meant this image, so an empty revision takes its references.
				s.Tags[i].Revisions = slices.Insert(slices.Clone(t.Revisions), 0, model.Revision{})
			}
		}
	}
	return &merged, approval
}
