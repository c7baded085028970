package generate

import (
	_ "embed"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

var (
	//go:embed upgrade/both.yaml
	inBothReleases string
	//go:embed upgrade/old.yaml
	inOldRelease string
	//go:embed upgrade/new.yaml
	inNewRelease string
	//go:embed upgrade/since.yaml
	sinceTheUpgrade string
)

// Upgrade returns a cluster on which an operator was upgraded, and the manifests of its two
// releases. What the new one dropped shows each kind of verdict.
func Upgrade(now time.Time) (c *sandbox.Cluster, oldRelease, newRelease string) {
	oldRelease, newRelease = inBothReleases+inOldRelease, inBothReleases+inNewRelease
	c = sandbox.New(now)
	c.Install("metrics.conveyor.example/v1", "Meter", sandbox.Namespaced)
	c.AddYAML(oldRelease)
	c.AddYAML(newRelease)
	c.AddYAML(sinceTheUpgrade)
	c.Remove("Job", "conveyor/migrate-1-4")
	return c, oldRelease, newRelease
}

// UpgradeDownGroup is the API group to set down, for a leftover of Upgrade that cannot be read.
const UpgradeDownGroup = "metrics.conveyor.example"
