package prune

import (
	"cmp"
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

// walk visits an image, and goes on below it if visit returns true. To end a
// cycle, and to pass what indexes share only once, visit must refuse a repeat.
func (x *imageIndex) walk(image imageID, visit func(imageID) bool) {
	if image == none || !visit(image) || !x.isIndex(image) {
		return
	}
	for _, child := range x.children[image] {
		x.walk(child, visit)
	}
}

// family returns an image and every existing image below it, depth first. Asking
// for that of each entry takes the square of the depth, which walk need not.
func (x *imageIndex) family(image imageID) []imageID {
	switch {
	case image == none:
		return nil
	case !x.isIndex(image):
		return []imageID{image}
	}
	return reachable([]imageID{image}, func(id imageID) []imageID { return x.children[id] })
}

// addFamily adds an image and all below it to a set that only addFamily fills.
func (x *imageIndex) addFamily(set map[imageID]bool, image imageID) {
	x.walk(image, func(member imageID) bool {
		isNew := !set[member]
		set[member] = true
		return isNew
	})
}

func (x *imageIndex) parentsOf(image imageID) []imageID { return x.parents[x.images[image].Digest] }

// ancestors returns every index above a digest, which need not be an Image.
func (x *imageIndex) ancestors(digest model.Digest) []imageID {
	parents := x.parents[digest]
	if !slices.ContainsFunc(parents, func(id imageID) bool { return len(x.parentsOf(id)) > 0 }) {
		return parents
	}
	all := slices.DeleteFunc(reachable(parents, x.parentsOf), func(id imageID) bool { return x.images[id].Digest == digest })
	slices.Sort(all)
	return all
}

// reachable returns first and all that next leads to from there, each once.
func reachable(first []imageID, next func(imageID) []imageID) (found []imageID) {
	seen := map[imageID]bool{}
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

// indexSummary is what an index has from all that lies below it.
type indexSummary struct {
	// height is 1 for an index of plain images.
	height int
	// provenance is the first that it, or anything below it, has.
	provenance *model.Provenance
}

// summarise changes nothing once newImageIndex has called it for every index.
func (x *imageIndex) summarise(image imageID) indexSummary {
	summary := indexSummary{provenance: x.images[image].Provenance}
	if !x.isIndex(image) {
		return summary
	}
	if known, found := x.summaries[image]; found {
		return known
	}
	x.summaries[image] = summary // this ends a cycle
	for _, child := range x.children[image] {
		below := x.summarise(child)
		summary.height, summary.provenance = max(summary.height, below.height+1), cmp.Or(summary.provenance, below.provenance)
	}
	x.summaries[image] = summary
	return summary
}
