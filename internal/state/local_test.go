package state

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALocalLockKeepsASecondRunOutUntilTheFirstEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "locks", "registry")
	synctest.Test(t, func(t *testing.T) {
		waits := 0
		waiting := func(string) { waits++ }
		unlock, err := LockLocally(t.Context(), path, waiting)
		if err != nil || waits != 0 {
			t.Fatalf("the first run waited %d times, and got %v", waits, err)
		}
		if _, err := LockLocally(t.Context(), path, waiting); err == nil || !strings.Contains(err.Error(), "another run on this machine") {
			t.Fatalf("a second run got %v", err)
		}
		time.AfterFunc(lockWait/2, unlock)
		unlock, err = LockLocally(t.Context(), path, waiting)
		if err != nil || waits != 2 {
			t.Fatalf("after %d waits, a run that outlasted the first got %v", waits, err)
		}
		unlock()
	})
}
