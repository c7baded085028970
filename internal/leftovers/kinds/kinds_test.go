package kinds

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestEachNameIsInOneRow(t *testing.T) {
	seen := map[model.GroupKind]bool{}
	for _, row := range table {
		for _, name := range model.GroupKinds(row.names + " " + row.aliases) {
			if seen[name] {
				t.Errorf("%v is in the table twice", name)
			}
			seen[name] = true
		}
		if row.aliases != "" && len(model.GroupKinds(row.names)) > 1 {
			t.Errorf("the aliases %q may mean any of %q", row.aliases, row.names)
		}
	}
}
