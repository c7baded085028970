package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// waitNotice is news that cannot wait for the run's result.
type waitNotice string

func (n waitNotice) Error() string { return string(n) }

// takeLock waits until no other run is at work on the cluster.
func takeLock(ctx context.Context, client *kube.Client, user string, waiting func(string)) (*state.Lock, error) {
	folder, err := stateFolder()
	if err != nil {
		folder = os.TempDir()
	}
	return state.Acquire(ctx, state.LockOptions{
		API: client, User: cmp.Or(user, os.Getenv("USER"), "someone"), Waiting: waiting,
		File: filepath.Join(folder, fileNameOf(client.Cluster())+".lock"),
	})
}

// lockForRun shows the wait and the lock's warnings as events, and returns the warnings.
func (s *session) lockForRun(ctx context.Context, cluster model.Cluster, emit func(model.Event)) (lock *state.Lock, warned []model.Event, err error) {
	lock, err = takeLock(ctx, s.source.client, cluster.User, func(message string) {
		emit(model.Event{Step: model.StepCheck, Kind: model.Warned, Err: waitNotice(message)})
	})
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range lock.Warnings {
		event := model.Event{Step: model.StepCheck, Kind: model.Warned, Err: warning}
		emit(event)
		warned = append(warned, event)
	}
	return lock, warned, nil
}

// hasUnfinishedRun reports whether a confirmed run would have a journal to recover.
func (s *session) hasUnfinishedRun() bool {
	logs, err := apply.ReadLogs(knownJournals(s.journal), s.source.client.Cluster(), true)
	return err != nil || len(logs) > 0
}
