package prune

import (
	"iter"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Only the direct links between indexes and their children are stored. What lies
// deeper is walked when it is asked for: storing it would take the square of the depth.

func (x *imageIndex) linkChildren(index imageID) {
	for _, child := range x.images[index].Children {
		parents := x.parents[child.Digest]
		isRepeat := len(parents) > 0 && parents[len(parents)-1] == index
		if isRepeat || child.Digest == x.images[index].Digest {
			continue
		}
		x.parents[child.Digest] = append(parents, index)
		if id := x.imageOf(child.Digest); id != none {
			x.children[index] = append(x.children[index], id)
		}
	}
}

func (x *imageIndex) isIndex(image imageID) bool { return len(x.images[image].Children) > 0 }

// isNested reports whether the image is an index over another index.
func (x *imageIndex) isNested(image imageID) bool {
	return x.isIndex(image) && slices.ContainsFunc(x.children[image], x.isIndex)
}

// family yields an image and everything below it.
func (x *imageIndex) family(image imageID) iter.Seq[imageID] {
	return func(yield func(imageID) bool) {
		if image == none || !yield(image) || !x.isIndex(image) {
			return
		}
		for _, member := range x.descendants(image) {
			if !yield(member) {
				return
			}
		}
	}
}

// descendants returns every existing image below an index, depth first.
func (x *imageIndex) descendants(index imageID) []imageID {
	if !x.isNested(index) {
		return x.children[index]
	}
	return reachable(index, x.children[index], func(id imageID) []imageID { return x.children[id] })
}

// ancestors returns every index above a digest, which need not be an Image.
func (x *imageIndex) ancestors(digest model.Digest) []imageID {
	parentsOf := func(id imageID) []imageID { return x.parents[x.images[id].Digest] }
	parents := x.parents[digest]
	if !slices.ContainsFunc(parents, func(id imageID) bool { return len(parentsOf(id)) > 0 }) {
		return parents
	}
	all := reachable(x.imageOf(digest), parents, parentsOf)
	slices.Sort(all)
	return all
}

// reachable returns first and all that next leads to from there, each once, and never start.
func reachable(start imageID, first []imageID, next func(imageID) []imageID) (found []imageID) {
	seen := map[imageID]bool{start: true}
	var visit func([]imageID)
	visit = func(ids []imageID) {
		for _, id := range ids {
			if !seen[id] {
				seen[id], found = true, append(found, id)
				visit(next(id))
			}
		}
	}
	visit(first)
	return found
}
