package cli

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/repos/repostest"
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

func TestSuggestOnAnotherRegistryDoesNotAdviseTheStorageCommand(t *testing.T) {
	tr, registry := newTrial(t), repostest.New()
	for i := range 5 {
		registry.Push(fmt.Sprint("team/app:pr-", i+1), registry.Image(fmt.Sprint(i), time.Now().AddDate(0, 0, i-9)))
	}
	server := httptest.NewServer(registry.Handler())
	defer server.Close()
	tr.run(2, "suggest --goal 1Ti --force-insecure --no-cluster --age-from built --registry "+server.Listener.Addr().String()).says("pr-<n>: keep the newest 3", "out of reach")
	if strings.Contains(tr.errOut, "prune-review storage") {
		t.Errorf("it said:\n%s", tr.errOut)
	}
}

func TestAGoalAsAShareNeedsTheCapacity(t *testing.T) {
	tr := newTrial(t)
	tr.run(1, "images --goal 80% --confirm").says("--capacity")
	tr.untouched()
	tr.run(0, "suggest --goal 80% --capacity 1Ti").says("from 0% to 0% full")
}
