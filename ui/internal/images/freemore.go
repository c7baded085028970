package images

import (
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (r *reviewer) Capacity() int64 {
	if r.config.Capacity == nil || r.app.ShowsCached() {
		return 0
	}
	return r.config.Capacity()
}

func (r *reviewer) Goal() int64 {
	return suggest.Goal{Bytes: r.config.Goal, Percent: r.config.GoalPercent}.ToFree(r.review.Summary().StoredBytes, r.Capacity())
}

func (r *reviewer) SetGoal(bytes int64) { r.config.Goal, r.config.GoalPercent = bytes, 0 }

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
