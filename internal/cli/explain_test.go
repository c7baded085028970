package cli

import (
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestExplainTakesAWorkloadUnlessAStreamHasItsName(t *testing.T) {
	tr := newTrial(t)
	tr.Workload("StatefulSet", "billing/ledger", sandbox.Ref(shopAPI, tr.a))
	tr.run(0, "explain sts/ledger -n billing").says(tr.a[7:19], "scaled to 0", "alone keeps 10 MiB", "-n billing delete statefulset/ledger")
	if strings.Contains(tr.errOut, "-n only edits") {
		t.Errorf("it took -n for the scope:\n%s", tr.errOut)
	}
	tr.run(1, "explain statefulset/ledger -n shop")
	tr.Push("statefulset/ledger:latest", sandbox.Image{})
	tr.run(0, "explain statefulset/ledger").says("statefulset/ledger:latest #1")
}
