package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Trash returns every entry of the trash, in the order of the snapshot's shards.
func (r *Review) Trash() []model.Trashed {
	var all []model.Trashed
	for _, shard := range r.snapshot.State.Trash {
		for i := range shard.Entries {
			all = append(all, r.describeTrashed(shard.Name, &shard.Entries[i]))
		}
	}
	if len(all) > 0 {
		r.countTrashBytes(all)
	}
	return all
}

func (r *Review) describeTrashed(shard string, entry *model.TrashEntry) model.Trashed {
	item, image := model.Trashed{TrashEntry: entry, Shard: shard}, r.imageOf(entry.Digest)
	if image != none {
		item.Size = r.sizes[image]
	}
	need := r.trashNeed(entry)
	switch {
	case r.returned[entry]:
		item.Status = model.TrashReturned
	case image == none && !entry.Digest.IsZero():
		item.Status = model.TrashGone
	case need.Rule != "":
		item.Status, item.Need = model.TrashNeeded, need
	case !r.expires(entry):
		item.Status = model.TrashWaiting
	case image == none, r.listedInStream(entry.Digest), r.policy.KeepImported && !r.images[image].Managed:
		item.Status = model.TrashReleased
	default:
		item.Status = model.TrashExpired
	}
	return item
}

// trashNeed returns what needs an image that no stream lists.
func (r *Review) trashNeed(entry *model.TrashEntry) model.Reason {
	if image := r.imageOf(entry.Digest); image != none && r.isUntagged(image) {
		e := r.firstListing[image]
		if set := r.rules[e] & (inUse | pinned | mentioned); set != 0 {
			return r.firstReason(e, set)
		}
	}
	return model.Reason{}
}

func (r *Review) listedInStream(digest model.Digest) bool {
	return slices.ContainsFunc(r.servingEntries(digest), func(e Entry) bool { return int(e) < r.revisions })
}

// countTrashBytes counts each blob that only the trash holds for the entry that expires last.
func (r *Review) countTrashBytes(all []model.Trashed) {
	counted := r.newBlobSet(r.storedSize)
	for e, listed := range r.entries {
		if e < r.revisions || len(r.trashed[listed.image]) == 0 || r.rules[e]&(inUse|pinned|mentioned) != 0 {
			counted.add(listed.image)
		}
	}
	order := make([]*model.Trashed, len(all))
	for i := range all {
		order[i] = &all[i]
	}
	slices.SortStableFunc(order, func(a, b *model.Trashed) int { return b.Until.Compare(a.Until) })
	for _, item := range order {
		before := counted.bytes
		counted.add(r.imageOf(item.Digest))
		item.Frees = counted.bytes - before
	}
}
