package state

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

const (
	// lockWait outlasts the Lease of a run that was killed.
	lockWait = 20 * time.Second
	lockPoll = 500 * time.Millisecond
)

// LockOptions say who asks for the lock.
type LockOptions struct {
	API kubeapi.Client
	// User is named, with the host and the process, to a run that has to wait.
	User string
	// File keeps apart the runs of one machine, whatever their rights.
	File string
	// Waiting is told once of each thing that the run waits for.
	Waiting func(message string)
}

// Acquire returns once no other run, and no Job of the cluster's own pruner, is at work.
func Acquire(ctx context.Context, options LockOptions) (*Lock, error) {
	host, _ := os.Hostname() // it only helps a person to find the run
	l := &Lock{
		api: options.API, file: flock.New(options.File),
		identity: fmt.Sprintf("%s on %s, process %d, run %s", options.User, host, os.Getpid(), rand.Text()[:8]),
	}
	fileErr := os.MkdirAll(filepath.Dir(options.File), 0o700)
	if fileErr == nil {
		_, fileErr = l.file.TryLock()
	}
	if err := l.wait(ctx, fileErr == nil, options.Waiting); err != nil {
		return nil, errors.Join(err, l.file.Unlock())
	}
	if l.access != mayWrite {
		l.Warnings = append(l.Warnings, noLeaseWarning(fileErr))
	}
	l.startRenewing(ctx)
	if err := l.awaitPruner(ctx, options.Waiting); err != nil {
		l.Release(ctx)
		return nil, err
	}
	return l, nil
}

func noLeaseWarning(fileErr error) error {
	risk := "only a run on this machine would wait for this one"
	if fileErr != nil {
		risk = fmt.Sprintf("no other run would wait for this one, since the local lock failed too (%v)", fileErr)
	}
	return fmt.Errorf("cannot take %s, so %s\nthe role that `prune-review rbac` prints has the right", leaseTitle, risk)
}

func (l *Lock) wait(ctx context.Context, useFile bool, waiting func(string)) error {
	deadline := time.Now().Add(lockWait)
	for told := false; ; told = true {
		var holder string
		err := retry.Default().Do(ctx, func() (err error) { holder, err = l.try(ctx, useFile); return err })
		switch {
		case err != nil:
			return fmt.Errorf("cannot take %s, so nothing was changed: %w", leaseTitle, err)
		case holder == "":
			return nil
		case time.Now().After(deadline):
			return fmt.Errorf("another run is at work, so nothing was changed: %s\nrun again when it has ended", holder)
		case !told:
			waiting(fmt.Sprintf("Waiting up to %s for another run: %s.", lockWait, holder))
		}
		if err := retry.Sleep(ctx, lockPoll); err != nil {
			return err
		}
	}
}

// try takes the file and then the Lease, or says who has them.
func (l *Lock) try(ctx context.Context, useFile bool) (holder string, err error) {
	started := time.Now()
	current, err := readLease(ctx, l.api)
	if errors.Is(err, model.ErrForbidden) {
		l.access = mayNotRead
	} else if err != nil {
		return "", err
	}
	if current.ResourceVersion != l.seenVersion || l.seenAt.IsZero() {
		l.seenVersion, l.seenAt = current.ResourceVersion, time.Now()
	}
	// The Lease is our own if the reply to an earlier attempt was lost.
	if other := current.holder(); other != "" && other != l.identity && !current.abandoned(started.Sub(l.seenAt)) {
		return fmt.Sprintf("%s is held by %s", leaseTitle, other), nil
	}
	if useFile {
		if locked, err := l.file.TryLock(); !locked {
			return "a run on this machine has locked " + l.file.Path(), err
		}
	}
	if l.access == mayWrite {
		err = current.write(ctx, l.api, l.identity)
		switch {
		case errors.Is(err, model.ErrConflict):
			return leaseTitle + " has just been taken", nil
		case errors.Is(err, model.ErrForbidden), errors.Is(err, model.ErrNotFound): // or its namespace is absent
			l.access = mayRead
		case err != nil:
			return "", err
		}
	}
	l.renewed = started
	return "", nil
}
