package manifest

import (
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
)

func TestNoKindOfAServerCountsAsDamaged(t *testing.T) {
	c := sandbox.New(time.Now())
	c.Define("tekton.dev/v1", "Task", sandbox.Namespaced)
	client, err := api.Connect(api.Config{Kubeconfig: sandbox.Serve(t, c, sandbox.Options{}).Kubeconfig})
	if err != nil {
		t.Fatal(err)
	}
	served, err := client.Discover(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range served.Resources {
		if newDump().mayBeDamaged(extract.Lookup(r.Group, r.Kind)) {
			t.Errorf("%s counts as damaged", r)
		}
	}
}
