package ui

import (
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (r *imageReview) keepRevisions(more int) {
	policy := r.review.Policy()
	policy.KeepTagRevisions += more
	var o outcome
	switch {
	case policy.OverSizeLimit:
		r.app.warn("With --prune-over-size-limit, revisions are not counted.")
		return
	case policy.KeepTagRevisions < 0:
		r.app.tell("No revision is kept by count already.")
		return
	case policy.KeepTagRevisions == 0:
		o.warning = "Now even a tag's newest revision goes, unless it is young or in use."
	}
	review, c := r.review, r.choice()
	r.app.await(func() update {
		next, err := r.redecide(review.WithPolicy(policy))
		if err != nil {
			return func() { r.app.warn("Nothing was changed: %v", err) }
		}
		o.did = fmt.Sprintf("Trying --keep-tag-revisions=%d.", next.Policy().KeepTagRevisions)
		listed := newListing(r.app.ctx, next, c)
		return func() {
			cursor, _ := r.current()
			r.takeOver(next)
			r.display(listed, cursor)
			r.changed(o, review.Summary().FreedBytes, "")
		}
	})
}

func (r *imageReview) redecide(review *prune.Review) (*prune.Review, error) {
	if r.Redecide == nil {
		return review, nil
	}
	return r.Redecide(review)
}

func (r *imageReview) pin(id int) {
	e := prune.Entry(id)
	switch {
	case r.Pin == nil:
		r.app.warn("This review cannot save pins.")
	case !r.listed.entries || id == sharedRow:
		r.app.tell("A pin holds one revision. Open a stream first, or press space to keep all of it this time.")
	case hasRule(r.review.Rules(e), model.RulePinned):
		r.app.tell("It is pinned already. To unpin it, take the pin out of its file.")
	default:
		row := r.review.Row(e)
		r.app.ask(prompt{
			label: "Reason:", help: "Pin " + revisionName(row) + ". Say why it must stay, for whoever finds the pin.",
			accept: func(reason string) { r.savePin(e, model.Pin{Ref: pinRef(row), Reason: reason}) },
		}, "")
	}
}

func pinRef(row prune.Row) string {
	switch {
	case row.Tag == "":
		return row.Digest.String()
	case row.Digest.IsZero():
		return row.Stream.String() + ":" + row.Tag
	}
	return row.Stream.String() + "@" + row.Digest.String()
}

func (r *imageReview) savePin(e prune.Entry, pin model.Pin) {
	review := r.review
	r.app.await(r.app.finish(func() update {
		file, err := r.Pin(pin)
		if err != nil {
			return func() { r.app.warn("Not pinned: %v", err) }
		}
		policy := review.Policy()
		policy.Pins = append(slices.Clip(policy.Pins), pin)
		next := review.WithPolicy(policy)
		survey, o := surveyOf(next), outcome{did: "Pinned in " + file + "."}
		if next.AtRisk(e) {
			o.warning = "But " + prunerDeletes(next.Snapshot(), "it")
		}
		return func() {
			r.review, r.survey = next, survey
			r.changed(o, review.Summary().FreedBytes, "")
		}
	}))
}

func (r *imageReview) writePlan() {
	if r.WritePlan == nil {
		r.app.warn("This review cannot be written to a file.")
		return
	}
	r.app.askToWrite("plan", "plan.json", func() func(string) error {
		review := r.review
		return func(path string) error { return r.WritePlan(path, review.Plan()) }
	})
}
