package session

import (
	"context"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/model"
)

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
