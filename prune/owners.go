package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// workloadID identifies an object of the cluster, of another context or of a file.
type workloadID struct {
	model.ObjectID
	source string
}

func idOfUser(user *model.User) workloadID { return workloadID{user.ObjectID, user.Source} }

// ownerIndex leads from each user that holds something to its top owner.
type ownerIndex struct {
	workloads []workloadID
	places    map[*model.User]ownedUser
}

// ownedUser is a user's place under its top owner.
type ownedUser struct {
	workload int32 // a position in ownerIndex.workloads
	depth    int32 // 0 for the top owner itself
}

// madeByOwner are the kinds that only stand for their owner, so that it is their
// workload even if it names no image. The owner of any other kind may be an
// operator's resource, which says less than the deployment below it.
var madeByOwner = []string{"Pod", "ReplicaSet", "ReplicationController", "ControllerRevision"}

// deepestOwner ends a cycle of owners.
const deepestOwner = 8

func newOwnerIndex(c *catalog) *ownerIndex {
	users := map[workloadID]*model.User{}
	for refs := range referencesByUser(c.snapshot.References) {
		if user := refs[0].User; user.Kind != "Pod" {
			users[idOfUser(user)] = user
		}
	}
	index, numbers := &ownerIndex{places: map[*model.User]ownedUser{}}, map[workloadID]int32{}
	for _, h := range c.holds {
		if _, done := index.places[h.ref.User]; done {
			continue
		}
		top, depth := topOwner(h.ref.User, users)
		if _, known := numbers[top]; !known {
			numbers[top] = int32(len(index.workloads))
			index.workloads = append(index.workloads, top)
		}
		index.places[h.ref.User] = ownedUser{numbers[top], depth}
	}
	return index
}

func topOwner(user *model.User, users map[workloadID]*model.User) (top workloadID, depth int32) {
	for ; user.Owner.Name != "" && depth < deepestOwner; depth++ {
		id := workloadID{user.Owner, user.Source}
		switch owner := users[id]; {
		case owner != nil:
			user = owner
		case slices.Contains(madeByOwner, user.Kind):
			return id, depth + 1
		default:
			return idOfUser(user), depth
		}
	}
	return idOfUser(user), depth
}
