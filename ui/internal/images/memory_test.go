package images

import (
	"runtime"
	"testing"
	"weak"
)

func TestAReloadLetsGoOfTheSnapshotBefore(t *testing.T) {
	for name, use := range map[string]func(*cluster){
		"a filter's totals": func(d *cluster) { d.Press("/ shop enter esc") },
		"every tab":         func(d *cluster) { d.Press("2 enter 3 6 1") },
		"a deletion":        func(d *cluster) { d.Confirm() },
	} {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, func(_ *cluster, config *Config) { config.Policy = &fakePolicy{} })
			use(d)
			before := weak.Make(d.snapshot)
			d.snapshot = newSnapshot()
			d.Press("r")
			if runtime.GC(); before.Value() != nil {
				t.Error("it is still held")
			}
			d.Sees("NAMESPACE")
		})
	}
}
