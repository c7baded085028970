package ui

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const undoHint = "Press u to undo."

// outcome is what an edit has to say. The difference in bytes is added to it.
type outcome struct {
	did, warning string
}

// changed tells the user what an edit did, given the bytes freed before it.
func (r *imageReview) changed(o outcome, before int64, hint string) {
	message := []string{o.did}
	if by := r.review.Summary().FreedBytes - before; by > 0 {
		message = append(message, "The plan frees "+text.Size(by)+" more.")
	} else if by < 0 {
		message = append(message, "The plan frees "+text.Size(-by)+" less.")
	}
	if o.warning != "" {
		r.app.warn("%s %s", o.did, o.warning)
	} else {
		r.app.tell("%s", strings.Join(append(message, hint), " "))
	}
}

// edit makes a change to at most size entries: a small one at once, and a large
// one to a clone in the background. The change returns how many entries it
// changed; with none, the user is told the message for nothing.
func (r *imageReview) edit(size int, nothing, hint string, change func(*prune.Review) (int, outcome)) {
	const small = 2000
	review, before := r.review, r.review.Summary().FreedBytes
	apply := func(next *prune.Review) update {
		count, o := change(next)
		return func() {
			if count == 0 {
				r.app.tell("%s", nothing)
				return
			}
			r.review, r.app.unsaved = next, next.Group(prune.Cluster).Changed > 0
			if r.changed(o, before, hint); hint == undoHint {
				r.edits = append(r.edits, size)
			}
		}
	}
	if size <= small {
		apply(review)()
	} else {
		r.app.await(func() update { return apply(review.Clone()) })
	}
}

func (r *imageReview) toggle(id int) {
	switch {
	case id == sharedRow:
		r.app.tell("Shared layers follow the rows that hold them.")
	case r.listed.entries:
		r.toggleEntry(prune.Entry(id))
	default:
		r.toggleGroup(prune.Group(id))
	}
}

func (r *imageReview) toggleEntry(e prune.Entry) {
	was := r.review.Row(e)
	if was.Locked {
		r.app.warn("It cannot be marked: %s.", text.Why(r.review.Reasons(e)[:1]))
		return
	}
	r.edit(1, "", undoHint, func(review *prune.Review) (int, outcome) {
		switch review.Toggle(e); {
		case review.Row(e).Verdict == model.VerdictDelete:
			return 1, outcome{"Marked for deletion.", sentence(risk(review, e))}
		case was.Verdict != model.VerdictDelete:
			return 1, outcome{"It stays all the same.", sentence(text.Why(review.Reasons(e)))}
		case review.AtRisk(e):
			return 1, outcome{"Kept.", "But " + prunerDeletes(review.Snapshot(), "it")}
		}
		return 1, outcome{did: "Kept."}
	})
}

func (r *imageReview) toggleGroup(g prune.Group) {
	before := r.review.Group(g)
	r.edit(int(before.End-before.First), "There is nothing here.", undoHint, func(review *prune.Review) (int, outcome) {
		count := review.ToggleGroup(g)
		if !review.KeepsAll(g) {
			return count, outcome{did: before.Name + " follows the policy again."}
		}
		var entries []prune.Entry
		for e := before.First; e < before.End; e++ {
			entries = append(entries, e)
		}
		return count, keptOutcome(review, "Kept all of "+before.Name+".", entries)
	})
}

func (r *imageReview) markAll() {
	if !r.listed.entries {
		r.app.tell("D marks the revisions in the list. Open a stream, or filter with /, first.")
		return
	}
	rows := r.rows
	r.edit(len(rows), "Every row here is marked already, or locked.", undoHint, func(review *prune.Review) (int, outcome) {
		entries := entriesOf(rows)
		count := review.Mark(entries)
		did := "Marked " + text.Count(count, "revision")
		if stay := len(slices.DeleteFunc(entries, func(e prune.Entry) bool { return !review.Row(e).Locked })); stay > 0 {
			did += ", and left " + text.Number(stay) + " locked"
		}
		return count, outcome{did: did + "."}
	})
}

func (r *imageReview) keepAll() {
	if !r.listed.entries {
		r.app.tell("A keeps the revisions in the list. Press space to keep a namespace or a stream.")
		return
	}
	rows := r.rows
	r.edit(len(rows), "You have kept every row here already.", undoHint, func(review *prune.Review) (int, outcome) {
		entries := entriesOf(rows)
		count := review.Keep(entries)
		return count, keptOutcome(review, "Kept "+text.Count(len(entries), "revision")+".", entries)
	})
}

// keptOutcome warns of the kept entries that the scheduled pruner will delete.
func keptOutcome(review *prune.Review, did string, entries []prune.Entry) outcome {
	atRisk := slices.DeleteFunc(entries, func(e prune.Entry) bool { return !review.AtRisk(e) })
	if len(atRisk) == 0 {
		return outcome{did: did}
	}
	return outcome{did, "But " + prunerDeletes(review.Snapshot(), text.Number(len(atRisk))+" of them")}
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

func (r *imageReview) undo() {
	size := 0
	if last := len(r.edits) - 1; last >= 0 {
		size, r.edits = r.edits[last], r.edits[:last]
	}
	r.edit(size, "There is nothing to undo.", "", func(review *prune.Review) (int, outcome) {
		entries := review.Undo()
		if len(entries) == 1 {
			return 1, outcome{did: "Undone for " + revisionName(review.Row(entries[0])) + "."}
		}
		return len(entries), outcome{did: "Undone for " + text.Count(len(entries), "revision") + "."}
	})
}

func (r *imageReview) reset() {
	r.edit(r.review.Len(), "You have changed nothing.", undoHint, func(review *prune.Review) (int, outcome) {
		count := review.Reset()
		return count, outcome{did: "Dropped your " + text.Count(count, "change") + "."}
	})
}
