package prune

import "github.com/prune-review/prune-review/model"

// Holding reports, for each of refs, whether it would hold a revision or an
// image of the snapshot. The snapshot's own references play no part.
func Holding(snapshot *model.Snapshot, refs []model.Reference) []bool {
	only := *snapshot
	only.References = refs
	held := newCatalog(&only).holding()
	holding := make([]bool, len(refs))
	for i := range refs {
		holding[i] = held[&refs[i]] && refs[i].Strength != model.Record
	}
	return holding
}
