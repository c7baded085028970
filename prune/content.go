package prune

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Provenance returns what the labels of e's image say, without allocating. An
// index has no labels, so its first platform that has some speaks for it.
func (r *Review) Provenance(e Entry) model.Provenance { return r.provenanceOf(r.entries[e].image) }

func (c *catalog) provenanceOf(image imageID) model.Provenance {
	if image == none {
		return model.Provenance{}
	}
	if p := c.summarise(image).provenance; p != nil {
		return *p
	}
	return model.Provenance{}
}

func (r *Review) content(e Entry) model.Content {
	return model.Content{Provenance: r.Provenance(e), OtherTags: r.otherTags(e), Layers: r.layers(e)}
}

// otherTags names the tags whose current image is that of e, those of its stream first.
func (r *Review) otherTags(e Entry) []string {
	var here, elsewhere []string
	for other := range r.listings(r.entries[e].image) {
		switch t := r.tagOf(other); {
		case t == nil, other == e, other != t.head:
		case t.stream == r.streamOf(e):
			here = append(here, t.Name)
		default:
			elsewhere = append(elsewhere, t.stream.Name.String()+":"+t.Name)
		}
	}
	return append(here, elsewhere...)
}

// layers returns the distinct blobs of e's image and its platforms, in their order.
func (r *Review) layers(e Entry) (layers []model.Layer) {
	positions, images := map[model.BlobID]int{}, r.blobImages()
	for _, member := range r.family(r.entries[e].image) {
		for _, id := range r.images[member].Blobs {
			if _, seen := positions[id]; !seen {
				positions[id] = len(layers)
				blob := r.blobs.At(id)
				layers = append(layers, model.Layer{
					Blob: blob, ID: id, Config: blob.Digest == r.images[member].Config,
					Others: int(images[id]), KeptOthers: int(r.blobHolds[id]), InStream: r.owners[id].group == r.entries[e].group,
				})
			}
			layer := &layers[positions[id]]
			layer.Others--
			layer.KeptOthers -= min(1, int(r.imageHolds[member]))
		}
	}
	return layers
}

// countBlobImages returns the number of images that have each blob.
func (c *catalog) countBlobImages() []int32 {
	counts := make([]int32, c.blobs.Len())
	for i := range c.images {
		for _, blob := range c.images[i].Blobs {
			counts[blob]++
		}
	}
	return counts
}

// Sharing returns the entries whose image has the blob, those that stay first.
// It takes time in step with the cluster.
func (r *Review) Sharing(blob model.BlobID) []Entry {
	var entries []Entry
	for i := range r.images {
		if slices.Contains(r.images[i].Blobs, blob) {
			entries = append(entries, r.servingEntries(r.images[i].Digest)...)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(holdChange(r.deleted[b], r.deleted[a]), cmp.Compare(a, b))
	})
	return slices.Compact(entries)
}
