package cli

import (
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestApplySaysWhyItFreesLess(t *testing.T) {
	tr := newTrial(t)
	tr.write("plan.json", tr.run(0, "images -o json").out)
	tr.Workload("CronJob", "ops/fix", sandbox.Ref(shopAPI, tr.a))
	tr.run(0, "apply plan.json --confirm").says("less than the", "that was signed off: 1 of its images must be kept")
}
