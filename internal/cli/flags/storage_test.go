package flags

import (
	"testing"

	"github.com/prune-review/prune-review/internal/storage"
)

// The Storage tab is also on the screens of apply and the demo.
func TestACommandWithoutTheFlagKeepsRecentOrphans(t *testing.T) {
	if got := new(Storage).options(nil).OrphanAge; got != storage.DefaultOrphanAge {
		t.Errorf("orphans may go after %s", got)
	}
}
