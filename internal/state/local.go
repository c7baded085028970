package state

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// LockLocally keeps apart the runs of one machine, where there is no cluster to hold a Lease.
// waiting is told if the run has to wait.
func LockLocally(ctx context.Context, path string, waiting func(message string)) (unlock func(), err error) {
	file, locked := flock.New(path), false
	err = os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		locked, err = file.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot take the lock %s, so nothing was changed: %w\nset XDG_STATE_HOME to a folder that can be written", path, err)
	}
	if !locked {
		waiting("Waiting for another run on this machine to end.")
		patience, stop := context.WithTimeout(ctx, lockWait)
		defer stop()
		locked, _ = file.TryLockContext(patience, lockPoll)
	}
	switch {
	case locked:
		return func() { _ = file.Unlock() }, nil // the end of the process unlocks it too
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, fmt.Errorf("another run on this machine is changing this registry, and holds %s\nrun again when it has ended", path)
}
