package images

import (
	"fmt"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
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

// guessRule returns the work that guesses a rule from the row under the cursor.
func (r *reviewer) guessRule() func(*prune.Review) model.TagRule {
	id, hasRow := r.list.Current()
	group, isEntry := r.listed.group, r.listed.entries
	return func(review *prune.Review) model.TagRule {
		switch {
		case !hasRow || id == sharedRow:
			return suggest.GuessForGroup(review, group)
		case isEntry:
			return suggest.GuessForEntry(review, prune.Entry(id))
		}
		return suggest.GuessForGroup(review, prune.Group(id))
	}
}
