package prune

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestLossIsCountedInEveryMode(t *testing.T) {
	everything := model.Loss{Revisions: 2, AllRevisions: 5, Untagged: 1, AllUntagged: 1, Bytes: 3 * layerSize}
	revisionsOnly := model.Loss{Revisions: 2, AllRevisions: 5, AllUntagged: 1, Bytes: 2 * layerSize}
	for name, c := range map[string]struct {
		mode func(*fixture)
		want model.Loss
	}{
		"a plain run":            {func(*fixture) {}, everything},
		"--prune-registry=false": {func(f *fixture) { f.policy.KeepBlobs = true }, everything},
		"--untag-only":           {func(f *fixture) { f.policy.UntagOnly = true }, revisionsOnly},
		"-n":                     {func(f *fixture) { f.policy.Namespace = "shop" }, revisionsOnly},
		"--prune-over-size-limit": {
			func(f *fixture) { f.policy.OverSizeLimit = true }, model.Loss{AllRevisions: 5, Untagged: 1, AllUntagged: 1, Bytes: layerSize},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			f.image("blog/web", "U", oneDay)
			c.mode(f)
			if got := f.review().Loss(); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}
