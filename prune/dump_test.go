package prune

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestADumpKeepsWhatItCannotJudge(t *testing.T) {
	lacking := func(namespaces ...string) func(*fixture) {
		return func(f *fixture) {
			f.Dump = &model.Dump{MissingNamespaces: namespaces}
			f.image("x/y", "U", oneDay)
			f.image("x/y", "imported", oneDay).Managed = false
		}
	}
	runScenarios(t, map[string]scenario{
		"a whole dump":           {lacking(), "A B | A B U"},
		"another namespace":      {lacking("blog"), "A B | A B"},
		"the stream's namespace": {lacking("shop"), "|"},
	})
}
