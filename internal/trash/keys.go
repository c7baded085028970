package trash

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Keys name entries across readings of the trash.
type Keys map[key]bool

type key struct {
	stream   model.StreamName
	tag      string
	position int
	digest   model.Digest
	trashed  int64
}

func keyOf(e model.TrashEntry) key {
	return key{e.Stream, e.Tag(), e.Position, e.Digest, e.Trashed.UnixNano()}
}

// KeysOf names these entries.
func KeysOf(items []model.Trashed) Keys {
	keys := make(Keys, len(items))
	for _, item := range items {
		keys[keyOf(*item.TrashEntry)] = true
	}
	return keys
}

// Has reports whether the entry is one of them.
func (k Keys) Has(entry model.TrashEntry) bool { return k[keyOf(entry)] }

// Select returns those that are still in the trash.
func (k Keys) Select(all []model.Trashed) []model.Trashed {
	return slices.DeleteFunc(slices.Clone(all), func(item model.Trashed) bool {
		return item.Status == model.TrashReturned || !k.Has(*item.TrashEntry)
	})
}
