package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/history/store"
	"github.com/prune-review/prune-review/model"
)

// History returns the past runs of what the session reviews.
func (s *Session) History() store.Store {
	past := store.Store{Cluster: s.Cluster(), Journals: []string{s.options.Journal}}
	if namespace, ok := s.State(); ok {
		past.Namespace = &namespace
	}
	if past.Cluster.Server == "" { // a file names its cluster once it is loaded
		past.Cluster = s.loadedCluster()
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

// restoreTrashed takes entries out of the trash, which needs no journal.
func (s *Session) restoreTrashed(ctx context.Context, entries []history.Entry, confirm bool) (done history.Restoration, err error) {
	wanted := map[history.Key]bool{}
	for _, e := range entries {
		wanted[e.Key()] = true
	}
	request := apply.TrashRestoration{
		Confirm: confirm,
		Select: func(all []model.Trashed) ([]model.Trashed, error) {
			return slices.DeleteFunc(slices.Clone(all), func(item model.Trashed) bool {
				if item.Before == nil || item.Status == model.TrashReturned {
					return true
				}
				created := item.Before.Revisions[item.Position].Created
				return !wanted[history.Entry{Stream: item.Stream, Tag: item.Tag(), Digest: item.Digest, Created: created}.Key()]
			}), nil
		},
		Restored: func(item model.Trashed) {
			done.Names = append(done.Names, item.Stream.String()+":"+item.Tag()+"@"+item.Digest.Short())
		},
	}
	_, err = s.RestoreTrash(ctx, request, func(model.Event) {})
	if err != nil && !confirm && len(done.Names) > 0 { // the others were refused
		done.Refused, err = strings.Split(err.Error(), "\n"), nil
	}
	return done, err
}
