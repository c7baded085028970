package prune

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAPlanGivesEachNamespaceTheFiguresOfItsGroup(t *testing.T) {
	for seed := range uint64(20) {
		f := randomFixture(rand.New(rand.NewPCG(seed, 3)))
		f.pin("ns0/app0:*")
		r := f.review()
		for i, n := range slices.Collect(r.Plan().Namespaces) {
			g := r.Group(r.Group(Cluster).Children[i])
			var all, pinnedOnes []Entry
			for e := g.First; e < g.End; e++ {
				if all = append(all, e); r.pins[e] != nil {
					pinnedOnes = append(pinnedOnes, e)
				}
			}
			if n.Name != g.Name || n.Own != g.Stored || n.Freed != g.Freed || n.Stored != r.SizeOf(all) || n.Pinned != r.SizeOf(pinnedOnes) {
				t.Errorf("seed %d: %+v, but the group is %+v", seed, n, g)
			}
		}
	}
}
