package images

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// risk returns a side effect of keeping or marking an entry, or the empty string.
func risk(review *prune.Review, e prune.Entry) string {
	row := review.Row(e)
	if review.AtRisk(e) {
		return "the cluster's ImagePruner will delete it anyway"
	}
	if row.Verdict != model.VerdictDelete || !row.Toggled {
		return ""
	}
	var risks []string
	for _, reason := range review.BriefReasons(e) {
		if reason.Rule == model.RuleMentioned {
			risks = append(risks, "it is "+text.Reason(reason))
		}
	}
	if row.Position == 1 && row.Tag != "" {
		risks = append(risks, tagChange(review, e))
	}
	return strings.Join(risks, "; ")
}

func tagChange(review *prune.Review, newest prune.Entry) string {
	for e := newest + 1; int(e) < review.Len() && review.Row(e).Position > 1; e++ {
		if row := review.Row(e); row.Verdict != model.VerdictDelete {
			return fmt.Sprintf("the tag moves back to #%d", row.Position)
		}
	}
	return "no revision is left, so the tag is removed too"
}

func prunerDeletes(snapshot *model.Snapshot, what string) string {
	return "the cluster's ImagePruner will delete " + what + " anyway, " + nextPrune(snapshot) + "."
}

func nextPrune(snapshot *model.Snapshot) string {
	if next := snapshot.Pruner.NextRun; next.After(snapshot.Taken) {
		return "in " + text.Age(next.Sub(snapshot.Taken))
	}
	return "at its next run"
}
