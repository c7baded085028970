package ui

import (
	"fmt"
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

// edit changes a clone in the background, for a change that may be large. It
// returns how many entries it changed, and nothing is said for none.
func (r *imageReview) edit(nothing, hint string, change func(*prune.Review) (int, outcome)) {
	review := r.review
	r.app.await(func() update {
		next := review.Clone()
		count, o := change(next)
		return func() {
			if count == 0 {
				r.app.tell("%s", nothing)
				return
			}
			r.review, r.app.unsaved = next, next.Group(prune.Cluster).Changed > 0
			r.changed(o, review.Summary().FreedBytes, hint)
		}
	})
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
	before, was := r.review.Summary().FreedBytes, r.review.Row(e)
	if !r.review.Toggle(e) {
		r.app.warn("It cannot be marked: %s.", text.Why(r.review.Reasons(e)[:1]))
		return
	}
	o := outcome{did: "Kept."}
	switch {
	case r.review.Row(e).Verdict == model.VerdictDelete:
		o = outcome{"Marked for deletion.", sentence(risk(r.review, e))}
	case was.Verdict != model.VerdictDelete:
		o = outcome{"It stays all the same.", sentence(r.why(e))}
	case r.review.AtRisk(e):
		o.warning = "But " + prunerDeletes(r.review.Snapshot(), "it")
	}
	r.app.unsaved = r.review.Group(prune.Cluster).Changed > 0
	r.changed(o, before, undoHint)
}

// risk says what else follows from the user's word on an entry, or is empty.
func risk(review *prune.Review, e prune.Entry) string {
	row := review.Row(e)
	if review.AtRisk(e) {
		return "the scheduled pruner will delete it anyway"
	}
	if row.Verdict != model.VerdictDelete || !row.Toggled {
		return ""
	}
	var risks []string
	for _, reason := range review.Reasons(e) {
		if reason.Rule == model.RuleMentioned {
			risks = append(risks, "it is "+text.Reason(reason))
		}
	}
	if row.Position == 1 && row.Tag != "" {
		risks = append(risks, fateOfTag(review, e))
	}
	return strings.Join(risks, "; ")
}

func fateOfTag(review *prune.Review, newest prune.Entry) string {
	for e := newest + 1; int(e) < review.Len() && review.Row(e).Position > 1; e++ {
		if row := review.Row(e); row.Verdict != model.VerdictDelete {
			return fmt.Sprintf("the tag moves back to #%d", row.Position)
		}
	}
	return "no revision is left, so the tag goes too"
}

func prunerDeletes(snapshot *model.Snapshot, what string) string {
	when := "at its next run"
	if next := snapshot.Pruner.NextRun; next.After(snapshot.Taken) {
		when = "in " + text.Age(next.Sub(snapshot.Taken))
	}
	return "the cluster's scheduled pruner will delete " + what + " anyway, " + when + "."
}

func (r *imageReview) toggleGroup(g prune.Group) {
	r.edit("The policy deletes nothing here.", undoHint, func(review *prune.Review) (int, outcome) {
		before := review.Group(g)
		count := review.ToggleGroup(g)
		if before.Deleted == 0 {
			return count, outcome{did: before.Name + " follows the policy again."}
		}
		o, atRisk := outcome{did: "Kept all of " + before.Name + "."}, 0
		for e := before.First; e < before.End; e++ {
			if review.AtRisk(e) {
				atRisk++
			}
		}
		if atRisk > 0 {
			o.warning = "But " + prunerDeletes(review.Snapshot(), text.Number(atRisk)+" of them")
		}
		return count, o
	})
}

func (r *imageReview) markAll() {
	if !r.listed.entries {
		r.app.tell("D marks the revisions in the list. Open a stream, or filter with /, first.")
		return
	}
	rows := r.rows
	r.edit("Every row here is marked already, or locked.", undoHint, func(review *prune.Review) (int, outcome) {
		entries := make([]prune.Entry, 0, len(rows))
		for _, id := range rows {
			if id != sharedRow {
				entries = append(entries, prune.Entry(id))
			}
		}
		count := review.Mark(entries)
		did := "Marked " + text.Count(count, "revision")
		if stay := len(slices.DeleteFunc(entries, func(e prune.Entry) bool { return !review.Row(e).Locked })); stay > 0 {
			did += ", and left " + text.Number(stay) + " locked"
		}
		return count, outcome{did: did + "."}
	})
}

func (r *imageReview) undo() {
	r.edit("There is nothing to undo.", "", func(review *prune.Review) (int, outcome) {
		entries := review.Undo()
		if len(entries) == 1 {
			return 1, outcome{did: "Undone for " + revisionName(review.Row(entries[0])) + "."}
		}
		return len(entries), outcome{did: "Undone for " + text.Count(len(entries), "revision") + "."}
	})
}

func (r *imageReview) reset() {
	r.edit("You have changed nothing.", undoHint, func(review *prune.Review) (int, outcome) {
		count := review.Reset()
		return count, outcome{did: "Dropped your " + text.Count(count, "change") + "."}
	})
}
