package policy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockTimeout = 30 * time.Second

// lock keeps other editors of a file waiting until unlock. The lock is on a file
// beside it, since an edit replaces the file itself.
func lock(path string) (unlock func(), err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock")
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	for {
		held := flock.New(name, flock.SetPermissions(0o666))
		if _, err := held.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return nil, fmt.Errorf("cannot lock %s against other editors: %w", path, err)
		}
		// The editor before us removed the file that it held, perhaps after we had opened it.
		locked, errLocked := held.Stat()
		named, errNamed := os.Stat(name)
		if errLocked == nil && errNamed == nil && os.SameFile(locked, named) {
			return func() {
				_ = os.Remove(name) // one that is left does no harm
				_ = held.Unlock()
			}, nil
		}
		_ = held.Unlock()
	}
}
