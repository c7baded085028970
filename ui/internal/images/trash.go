package images

import (
	"cmp"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// defaultTrashAge is for t, under a policy with no trash of its own.
const defaultTrashAge = model.Duration(7 * 24 * time.Hour)

var trashKey = keys.New("t", "move what the plan deletes to the trash")

// offerTrash adds t to a confirmation, and says so if y does the same.
func (r *reviewer) offerTrash(c *screen.Confirmation, policy model.Policy) {
	c.ToTrash = policy.Trash > 0
	age := cmp.Or(policy.Trash, defaultTrashAge)
	if r.config.Trash != nil {
		c.Other = &screen.Choice{Key: trashKey, Hint: "to the trash for " + age.String(), Start: func() { r.moveToTrash(age) }}
	}
}

func (r *reviewer) moveToTrash(age model.Duration) {
	review := r.review
	r.app.Await(func() screen.Update {
		trashing := review.WithTrash(age)
		counts := trashing.Work().Counts()
		return func() { r.delete(trashing, counts) }
	})
}

// writeTrashHeadline takes the place of the warning that deleting cannot be undone.
func (p *planSummary) writeTrashHeadline(s *layout.Block) {
	s.BlankLine()
	s.Labelled(layout.Good.Of("TO THE TRASH"), layout.Strong, "What this removes can be restored for "+p.policy.Trash.String()+
		". About "+text.Size(p.summary.FreedBytes-p.counts.Bytes)+" comes free after that.")
	if p.counts.Images > 0 {
		s.BlankLine()
		s.Labelled(layout.Alarm.Of(" DELETING CANNOT BE UNDONE "), layout.Strong,
			"It also deletes "+text.Count(p.counts.Images, "image")+" whose time in the trash is up, which frees "+text.Size(p.counts.Bytes)+".")
	}
}

// writeTrashNotes tells what else a confirmation does with the trash.
func (r *reviewer) writeTrashNotes(s *layout.Block, p *planSummary, needed int) {
	if r.config.Trash != nil && p.policy.Trash == 0 && p.counts.Images > 0 {
		s.BlankLine()
		s.Paragraph(layout.Good, "Press t to move it to the trash instead: it can then be restored for "+defaultTrashAge.String()+", and comes free after that. What has expired there is deleted either way.")
	}
	if needed > 0 {
		s.BlankLine()
		s.Paragraph(layout.Caution, "This first puts back "+text.Count(needed, "revision")+" from the trash that something needs.")
	}
}

func neededInTrash(review *prune.Review) int {
	return len(prune.NeededInTrash(review.Snapshot(), review.Policy()))
}
