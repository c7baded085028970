package remove

import "github.com/prune-review/prune-review/model"

// spareIndexes keeps each index of the batch that would take a manifest with it which is not to go.
// Some registries delete with an index whatever no tag or other index holds, even if a workload names it.
func (p *pass) spareIndexes(batch, todo []model.ManifestWork) {
	var going map[model.ManifestRef]bool
	for _, w := range batch {
		c := p.checks[w.Repository]
		if !c.takesChildren || w.Stays || p.handled[w.ManifestRef] {
			continue
		}
		if going == nil {
			going = map[model.ManifestRef]bool{}
			for _, other := range todo {
				going[other.ManifestRef] = !other.Stays && !p.handled[other.ManifestRef]
			}
		}
		for digest := range p.run.job.Inventory.Families([]model.Digest{w.Digest}) {
			if !c.held[digest] && !going[model.ManifestRef{Repository: w.Repository, Digest: digest}] {
				p.handled[w.ManifestRef] = true
				p.run.spare(w, "this registry would delete its platform "+digest.Short()+" with it, and that stays")
				break
			}
		}
	}
}
