package images

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// editResult is the message about an edit. The difference in bytes is added to it.
type editResult struct {
	did, warning string
}

// tellResult tells the user what an edit did, given the bytes freed before it.
func (r *reviewer) tellResult(o editResult, before int64, hint string) {
	message := []string{o.did}
	if by := r.review.Summary().FreedBytes - before; by > 0 {
		message = append(message, "The plan frees "+text.Size(by)+" more.")
	} else if by < 0 {
		message = append(message, "The plan frees "+text.Size(-by)+" less.")
	}
	if o.warning != "" {
		r.app.Warn("%s %s", o.did, o.warning)
	} else {
		r.app.Tell("%s", strings.Join(append(message, hint), " "))
	}
}

// editScope bounds an edit.
type editScope struct {
	entries int
	// selection is that of a listing which has all those entries, or 0.
	selection uint64
}

func (r *reviewer) inList(entries int) editScope { return editScope{entries, r.listed.selection} }

// edit makes a small change at once, and a large one to a clone in the background.
// The change returns how many entries it changed; with none, the user is told ifUnchanged.
func (r *reviewer) edit(scope editScope, ifUnchanged, hint string, change func(*prune.Review) (int, editResult)) {
	const small = 2000
	review, before := r.review, r.review.Summary().FreedBytes
	apply := func(next *prune.Review) screen.Update {
		count, o := change(next)
		return func() {
			if count == 0 {
				r.app.Tell("%s", ifUnchanged)
				return
			}
			r.review, r.app.Unsaved = next, next.Group(prune.Cluster).Changed > 0
			r.version++
			if scope.selection != r.listed.selection || !r.slow.matches.Has(r.matchesKey()) {
				r.slow.outdatingEdits++
			}
			r.tellResult(o, before, hint)
			if hint == screen.UndoHint {
				r.edits = append(r.edits, scope)
			}
		}
	}
	if scope.entries <= small {
		apply(review)()
	} else {
		r.app.Await(func() screen.Update { return apply(review.Clone()) })
	}
}

func (r *reviewer) toggle(id int) {
	switch {
	case id == sharedRow:
		r.app.Tell("Shared layers follow the rows that hold them.")
	case r.listed.entries:
		r.toggleEntry(prune.Entry(id))
	default:
		r.toggleGroup(prune.Group(id))
	}
}

func (r *reviewer) toggleEntry(e prune.Entry) {
	was := r.review.Row(e)
	if was.Locked {
		r.app.Warn("It cannot be marked: %s.", text.Why(r.review.BriefReasons(e)[:1]))
		return
	}
	r.edit(r.inList(1), "", screen.UndoHint, func(review *prune.Review) (int, editResult) {
		review.Toggle(e)
		switch {
		case review.Row(e).Verdict == model.VerdictDelete:
			return 1, editResult{"Marked for deletion.", text.Sentence(risk(review, e))}
		case was.Verdict != model.VerdictDelete:
			return 1, editResult{"It is kept all the same.", text.Sentence(text.Why(review.BriefReasons(e)))}
		case review.AtRisk(e):
			return 1, editResult{"Kept.", "But " + prunerDeletes(review.Snapshot(), "it")}
		}
		return 1, editResult{did: "Kept."}
	})
}

func (r *reviewer) toggleGroup(g prune.Group) {
	before := r.review.Group(g)
	r.edit(editScope{entries: int(before.End - before.First)}, "There is nothing here.", screen.UndoHint, func(review *prune.Review) (int, editResult) {
		count := review.ToggleGroup(g)
		if !review.KeepsAll(g) {
			return count, editResult{did: before.Name + " follows the policy again."}
		}
		entries := make([]prune.Entry, 0, before.End-before.First)
		for e := before.First; e < before.End; e++ {
			entries = append(entries, e)
		}
		return count, keptResult(review, "Kept all of "+before.Name+".", entries)
	})
}

func (r *reviewer) markAll() {
	if !r.listed.entries {
		r.app.Tell("D marks the revisions in the list. Open a stream, or filter with /, first.")
		return
	}
	r.MarkRows(r.list.Rows)
}

func (r *reviewer) SelectsRanges() bool { return r.listed.entries }

func (r *reviewer) Marked(id int) bool {
	return id != sharedRow && r.review.Row(prune.Entry(id)).Verdict == model.VerdictDelete
}

func (r *reviewer) MarkRows(rows []int) {
	r.edit(r.inList(len(rows)), "Every row here is marked already, or locked.", screen.UndoHint, func(review *prune.Review) (int, editResult) {
		entries := entriesOf(rows)
		count := review.Mark(entries)
		did := "Marked " + text.Count(count, "revision")
		if stay := len(slices.DeleteFunc(entries, func(e prune.Entry) bool { return !review.Row(e).Locked })); stay > 0 {
			did += ", and left " + text.Number(stay) + " locked"
		}
		return count, editResult{did: did + "."}
	})
}

func (r *reviewer) keepAll() {
	if !r.listed.entries {
		r.app.Tell("A keeps the revisions in the list. Press space to keep a namespace or a stream.")
		return
	}
	r.KeepRows(r.list.Rows)
}

func (r *reviewer) KeepRows(rows []int) {
	r.edit(r.inList(len(rows)), "You have kept every row here already.", screen.UndoHint, func(review *prune.Review) (int, editResult) {
		entries := entriesOf(rows)
		count := review.Keep(entries)
		return count, keptResult(review, "Kept "+text.Count(len(entries), "revision")+".", entries)
	})
}

// keptResult warns of the kept entries that the ImagePruner will delete.
func keptResult(review *prune.Review, did string, entries []prune.Entry) editResult {
	atRisk := slices.DeleteFunc(entries, func(e prune.Entry) bool { return !review.AtRisk(e) })
	if len(atRisk) == 0 {
		return editResult{did: did}
	}
	return editResult{did, "But " + prunerDeletes(review.Snapshot(), text.Number(len(atRisk))+" of them")}
}

func entriesOf(rows []int) []prune.Entry {
	entries := make([]prune.Entry, 0, len(rows))
	for _, id := range rows {
		if id != sharedRow {
			entries = append(entries, prune.Entry(id))
		}
	}
	return entries
}

func (r *reviewer) undo() {
	var scope editScope
	if last := len(r.edits) - 1; last >= 0 {
		scope, r.edits = r.edits[last], r.edits[:last]
	}
	r.edit(scope, "There is nothing to undo.", "", func(review *prune.Review) (int, editResult) {
		entries := review.Undo()
		if len(entries) == 1 {
			return 1, editResult{did: "Undone for " + content.RevisionName(review.Row(entries[0])) + "."}
		}
		return len(entries), editResult{did: "Undone for " + text.Count(len(entries), "revision") + "."}
	})
}

func (r *reviewer) reset() {
	r.edit(editScope{entries: r.review.Len()}, "You have changed nothing.", screen.UndoHint, func(review *prune.Review) (int, editResult) {
		count := review.Reset()
		return count, editResult{did: "Dropped your " + text.Count(count, "change") + "."}
	})
}
