package cli

import (
	"strings"
	"testing"
)

func TestSuggestSavesWhatItShows(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", "# ours\napiVersion: prune-review/v1\nkind: Policy\n")
	tr.run(2, "suggest --goal 1Ti --save policy.yaml").says("keep 1 revision", "out of reach", "storage")
	if saved := tr.read("policy.yaml"); !strings.HasPrefix(saved, "# ours\n") || !strings.HasSuffix(saved, "keepTagRevisions: 1\n") {
		t.Errorf("it saved:\n%s", saved)
	}
	tr.run(0, "explain shop/api:latest --policy policy.yaml").says("policy.yaml:4")
	tr.untouched()
}

func TestAGoalAsAShareNeedsTheCapacity(t *testing.T) {
	tr := newTrial(t)
	tr.run(1, "images --goal 80% --confirm").says("--capacity")
	tr.untouched()
	tr.run(0, "suggest --goal 80% --capacity 1Ti").says("from 0% to 0% full")
}
