package integrated

import (
	"context"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// RestoreEntries is Restore for some entries of a run that has a journal. A refusal is no error.
func (r *Registry) RestoreEntries(ctx context.Context, from history.Detail, confirm bool) (done history.Restoration, err error) {
	log, err := journal.Read(from.Run.Journal)
	if err != nil {
		return done, err
	}
	restorable := 0
	checked := false
	err = r.Restore(ctx, Restore{
		Log: log, Path: from.Run.Journal, Confirm: confirm, Emit: func(model.Event) {},
		Entries: from.Entries,
		Checked: func(found apply.Restorable) {
			checked, done.Refused = true, seq.MapSlice(found.Refused, error.Error)
			for _, removal := range found.Removals {
				restorable += removal.Len()
			}
		},
		Restored: func(removal model.Removal) {
			for _, revision := range removal.RemovedRevisions(time.Time{}) {
				done.Names = append(done.Names, revision.Stream.String()+":"+revision.Tag+"@"+revision.Digest.Short())
			}
		},
	})
	if checked && len(done.Names) == restorable {
		return done, nil
	}
	return done, err
}

// removalsOf cuts the removals down to the entries.
func removalsOf(entries []history.Entry, removals []model.Removal) []model.Removal {
	wanted := map[history.Key]bool{}
	for _, e := range entries {
		wanted[e.Key()] = true
	}
	removals = slices.Clone(removals)
	for i, removal := range removals {
		removals[i] = removal.Where(func(tag model.Tag, position int) bool {
			revision := tag.Revisions[position]
			return wanted[history.Entry{Stream: removal.Stream, Tag: tag.Name, Digest: revision.Digest, Created: revision.Created}.Key()]
		})
	}
	return slices.DeleteFunc(removals, func(removal model.Removal) bool { return removal.Len() == 0 })
}
