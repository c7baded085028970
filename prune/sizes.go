package prune

import (
	"cmp"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// blobSet holds the blobs of some images, and of all below them.
type blobSet struct {
	images *imageIndex
	// An image or a blob is in the set if it has the current generation.
	imageAdded, blobAdded []int32
	generation            int32
	sizeOf                func(model.BlobID) int64
	// bytes counts each blob once.
	bytes int64
}

func (c *catalog) newBlobSet(sizeOf func(model.BlobID) int64) *blobSet {
	return &blobSet{
		images: &c.imageIndex, imageAdded: make([]int32, len(c.images)), blobAdded: make([]int32, c.snapshot.Blobs.Len()),
		generation: 1, sizeOf: sizeOf,
	}
}

func (s *blobSet) add(image imageID) {
	s.images.walk(image, func(member imageID) bool {
		if s.imageAdded[member] == s.generation {
			return false
		}
		s.imageAdded[member] = s.generation
		for _, blob := range s.images.images[member].Blobs {
			if s.blobAdded[blob] != s.generation {
				s.blobAdded[blob] = s.generation
				s.bytes += s.sizeOf(blob)
			}
		}
		return true
	})
}

func (s *blobSet) clear() {
	s.generation++
	s.bytes = 0
}

// imageSizes returns each image's bytes, with those of all below it.
func (c *catalog) imageSizes() []int64 {
	sizeOf := func(blob model.BlobID) int64 { return c.snapshot.Blobs.At(blob).Size }
	sizes := make([]int64, len(c.images))
	for image := range c.images {
		for _, blob := range c.images[image].Blobs {
			sizes[image] += sizeOf(blob)
		}
	}
	if len(c.summaries) == 0 {
		return sizes
	}
	// An index has all that the next one of its chain has, so one set measures them all.
	set := c.newBlobSet(sizeOf)
	for _, chain := range c.indexChains() {
		set.clear()
		for _, index := range slices.Backward(chain) {
			set.add(index)
			sizes[index] = set.bytes
		}
	}
	return sizes
}

// indexChains divides the indexes into long chains, in which each is a child of the one before.
func (x *imageIndex) indexChains() (chains [][]imageID) {
	taken := map[imageID]bool{}
	highestFirst := func(a, b imageID) int { return cmp.Compare(x.summaries[b].height, x.summaries[a].height) }
	for _, top := range slices.SortedFunc(maps.Keys(x.summaries), highestFirst) {
		if taken[top] {
			continue
		}
		var chain []imageID
		for free := []imageID{top}; len(free) > 0; {
			next := slices.MinFunc(free, highestFirst)
			chain, taken[next] = append(chain, next), true
			free = slices.DeleteFunc(slices.Clone(x.children[next]), func(child imageID) bool { return taken[child] || !x.isIndex(child) })
		}
		chains = append(chains, chain)
	}
	return chains
}
