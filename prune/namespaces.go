package prune

import "github.com/prune-review/prune-review/model"

// planNamespaces yields the bytes of each namespace, as Group gives them.
func (r *Review) planNamespaces(yield func(model.PlanNamespace) bool) {
	stored, pinnedBlobs := r.newBlobSet(r.storedSize), r.newBlobSet(r.storedSize)
	for _, g := range r.groups[Cluster].children {
		info := r.Group(g)
		namespace := model.PlanNamespace{Name: info.Name, Own: info.Stored, Freed: info.Freed, FreedByStream: map[model.StreamName]int64{}}
		for _, stream := range info.Children {
			namespace.FreedByStream[r.identify(r.groups[stream].first).stream] = r.Group(stream).Freed
		}
		stored.clear()
		pinnedBlobs.clear()
		for e := info.First; e < info.End; e++ {
			stored.add(r.entries[e].image)
			if r.rules[e]&pinned != 0 {
				pinnedBlobs.add(r.entries[e].image)
			}
		}
		namespace.Stored, namespace.Pinned = stored.bytes, pinnedBlobs.bytes
		if !yield(namespace) {
			return
		}
	}
}
