package cli

import (
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestARemovedTagThatIsNeededKeepsItsImage(t *testing.T) {
	const rule = emptyPolicy + "rules: [{tags: ['commit-*'], keepTags: 0}]\n"
	needs := map[string]func(*trial){
		"a workload": func(tr *trial) { tr.Workload("Deployment", "shop/late", "registry.example/shop/api:commit-1") },
		"a pin":      func(tr *trial) { tr.write("policy.yaml", rule+"pins: [{ref: 'shop/api:commit-1'}]\n") },
	}
	for name, c := range map[string]struct {
		untag, prune string
		known        bool
	}{
		"the state folder": {"", "images --policy policy.yaml", true},
		"--journal":        {"--journal untag.log", "images --policy policy.yaml --journal untag.log", true},
		"the plan":         {"--journal untag.log", "apply plan.json", true},
		"no record":        {"--journal untag.log", "images --policy policy.yaml", false},
	} {
		for need, arrive := range needs {
			t.Run(name+", "+need, func(t *testing.T) {
				cluster := sandbox.New(time.Now())
				needed, other := cluster.History(shopAPI+":commit-1", 1)[0], cluster.History(shopAPI+":commit-2", 1)[0]
				tr := serveTrial(t, cluster)
				tr.write("policy.yaml", rule)
				tr.write("plan.json", tr.run(0, "images -o json --policy policy.yaml").out)
				tr.run(0, "apply plan.json --confirm --untag-only "+c.untag)
				arrive(tr)
				tr.run(0, "explain shop/api:commit-1 --policy policy.yaml").says(needed, "named this image")
				tr.run(0, c.prune+" --confirm")
				if !tr.HasImage(needed) || tr.HasImage(other) == c.known {
					t.Errorf("the needed image is left: %t; the other one: %t", tr.HasImage(needed), tr.HasImage(other))
				}
			})
		}
	}
}
