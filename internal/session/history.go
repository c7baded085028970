package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/history/store"
)

// History returns the past runs of what the session reviews.
func (s *Session) History() store.Store {
	past := store.Store{Cluster: s.Cluster(), Journals: []string{s.options.Journal}}
	if namespace, ok := s.State(); ok {
		past.Namespace = &namespace
	}
	if past.Cluster.Server == "" { // a file names its cluster once it is loaded
		s.mu.Lock()
		defer s.mu.Unlock()
		past.Cluster = s.loaded
	}
	return past
}

// restorer is an Executor that can put back a journal's removals.
type restorer interface {
	RestoreEntries(ctx context.Context, from history.Detail, confirm bool) (history.Restoration, error)
}

// Restore puts back some entries of a past run, as far as their images are
// whole. Without confirm it only says what would come back.
func (s *Session) Restore(ctx context.Context, from history.Detail, confirm bool) (history.Restoration, error) {
	executor, ok := s.executor.(restorer)
	switch {
	case !ok:
		return history.Restoration{}, errors.New("this review cannot restore: give the run's journal to the command restore")
	case from.Run.Action == history.Trashed:
		return s.restoreTrashed(ctx, from.Entries, confirm)
	case from.Run.Journal == "":
		return history.Restoration{}, fmt.Errorf("restoring needs the run's journal, which is on the machine where %s ran it", from.Run.Who())
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	return executor.RestoreEntries(ctx, from, confirm)
}
