package content

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Idle is the verdict shown for a revision that only idle workloads use.
const Idle = "idle"

// Verdict returns the word for an entry, with a star if the user changed it.
func Verdict(review *prune.Review, e prune.Entry) layout.Span {
	tones := [...]layout.Tone{model.VerdictInUse: layout.Good, model.VerdictPinned: layout.Good, model.VerdictMentioned: layout.Accent, model.VerdictDelete: layout.Danger}
	row := review.Row(e)
	verdict := tones[row.Verdict].Of(row.Verdict.String())
	if review.Idle(e) {
		verdict = layout.Caution.Of(Idle)
	}
	if row.Toggled {
		verdict.Text += " *"
	}
	return verdict
}

func RevisionName(row prune.Row) string {
	return text.Revision(row.Stream, row.Tag, row.Position, row.Digest)
}
