package cli

import (
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
)

func TestAJobOnAnyRegistryOnlyListsTheCluster(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", policyHeader+"pins: [{ref: 'a/b/c:v1'}]\n")
	tr.run(0, scheduleLine+" --registry=registry.example/a --age-from=built --confirm")
	fixture.Same(t, []string{"registry", "registry.example/a", "--confirm=true", "--summary-json", "--age-from=built", "--policy=policy/policy.yaml"}, jobArgs(tr))
	if strings.Contains(tr.out, "- delete") || strings.Contains(tr.out, "- update") || !strings.Contains(tr.out, "secretName: registry-login") {
		t.Errorf("want a role that only lists, and a login:\n%s", tr.out)
	}
	tr.run(1, scheduleLine+" --registry=registry.example --trash=7d")
}
