package prune

import "github.com/prune-review/prune-review/model"

// planNamespaces yields the bytes of each namespace, as Group gives them.
func (r *Review) planNamespaces(yield func(model.PlanNamespace) bool) {
	// Each holds the last namespace that counted a blob. No namespace is 0.
	countedAsStored, countedAsPinned := make([]Group, r.blobs.Len()), make([]Group, r.blobs.Len())
	for _, g := range r.groups[Cluster].children {
		info := r.Group(g)
		namespace := model.PlanNamespace{Name: info.Name, Own: info.Stored, Freed: info.Freed, FreedByStream: map[model.StreamName]int64{}}
		for _, stream := range info.Children {
			namespace.FreedByStream[r.identify(r.groups[stream].first).stream] = r.Group(stream).Freed
		}
		countOnce := func(e Entry, counted []Group) (bytes int64) {
			for _, blob := range r.familyBlobs(r.entries[e].image) {
				if counted[blob] != g {
					counted[blob], bytes = g, bytes+r.storedSize(blob)
				}
			}
			return bytes
		}
		for e := info.First; e < info.End; e++ {
			namespace.Stored += countOnce(e, countedAsStored)
			if r.rules[e]&pinned != 0 {
				namespace.Pinned += countOnce(e, countedAsPinned)
			}
		}
		if !yield(namespace) {
			return
		}
	}
}
