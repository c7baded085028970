package images

import (
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) keepRevisions(more int) {
	policy := r.review.Policy()
	policy.KeepTagRevisions += more
	var o editResult
	switch {
	case policy.OverSizeLimit:
		r.app.Warn("With --prune-over-size-limit, revisions are not counted.")
		return
	case policy.KeepTagRevisions < 0:
		r.app.Tell("No revision is kept by count already.")
		return
	case policy.KeepTagRevisions == 0:
		o.warning = "Now even a tag's current image is deleted, unless it is new or in use."
	}
	before := r.review.Summary().FreedBytes
	r.SetPolicy(policy, func() {
		o.did = fmt.Sprintf("Trying --keep-tag-revisions=%d.", r.review.Policy().KeepTagRevisions)
		r.tellResult(o, before, "")
	})
}

func (r *reviewer) pin(id int) {
	e := prune.Entry(id)
	switch {
	case r.config.Pin == nil:
		r.app.Warn("This review cannot save pins.")
	case !r.listed.entries || id == sharedRow:
		r.app.Tell("A pin holds one revision. Open a stream first, or press space to keep all of it this time.")
	case hasRule(r.review.Rules(e), model.RulePinned):
		r.app.Tell("It is pinned already. To unpin it, take the pin out of its file or its stream's annotation.")
	default:
		row := r.review.Row(e)
		r.app.Ask(screen.Prompt{
			Label: "Reason:", Help: "Pin " + revisionName(row) + ". Say why it must stay, for whoever finds the pin.",
			Accept: func(reason string) {
				r.placePin(e, model.Pin{Ref: text.PinRef(row.Stream, row.Tag, row.Digest), Reason: reason})
			},
		}, "")
	}
}

func (r *reviewer) savePin(e prune.Entry, pin model.Pin) {
	review := r.review
	r.app.Await(r.app.Uninterrupted(func() screen.Update {
		file, err := r.config.Pin(pin)
		if err != nil {
			return func() { r.app.Warn("Not pinned: %v", err) }
		}
		policy := review.Policy()
		policy.Pins = append(slices.Clip(policy.Pins), pin)
		next := review.WithPolicy(policy)
		analysed, o := r.analyse(next), editResult{did: "Pinned in " + file + "."}
		if next.AtRisk(e) {
			o.warning = "But " + prunerDeletes(next.Snapshot(), "it") + " " + r.adapt("`prune-review protect` stops that.")
		}
		return func() {
			r.setReview(next)
			r.analysis = analysed
			r.tellResult(o, review.Summary().FreedBytes, "")
		}
	}))
}

func (r *reviewer) writePlan() {
	if r.config.WritePlan == nil {
		r.app.Warn("This review cannot be written to a file.")
		return
	}
	r.app.AskToWrite("plan", "plan.json", func() func(string) error {
		review, goal := r.review, r.Goal()
		return func(path string) error {
			plan := review.Plan()
			plan.Goal = goal
			return r.config.WritePlan(path, plan)
		}
	})
}
