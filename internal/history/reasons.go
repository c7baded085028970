package history

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// MarkedByHand stands for "marked by you", since others read the history.
const MarkedByHand = "marked by hand"

// Reasons returns the review's reason for each revision of a removal, in order.
// It is zero for a revision that the review does not delete.
func Reasons(review *prune.Review, removal model.Removal) []Why {
	entries := map[Key]prune.Entry{}
	for _, e := range review.Find(model.Target{Stream: removal.Stream}) {
		if row := review.Row(e); row.Verdict == model.VerdictDelete {
			entries[Key{row.Stream, row.Tag, row.Digest, row.Created.Unix()}] = e
		}
	}
	var all []Why
	for _, tag := range removal.Tags {
		for _, position := range tag.Removed {
			revision := tag.Before.Revisions[position]
			var why Why
			if e, found := entries[Key{removal.Stream, tag.Before.Name, revision.Digest, revision.Created.Unix()}]; found {
				why = whyOf(review, e)
			}
			all = append(all, why)
		}
	}
	return all
}

// whyOf leaves out the reasons that only tell where the image is, which will not stay true.
func whyOf(review *prune.Review, e prune.Entry) Why {
	reasons := slices.DeleteFunc(review.Reasons(e), func(r model.Reason) bool { return r.Rule == model.RuleRecord || r.Rule == model.RuleListed })
	if len(reasons) == 0 {
		return Why{}
	}
	phrases := seq.MapSlice(reasons, func(reason model.Reason) string {
		switch reason.Rule {
		case model.RulePruneTags:
			return text.Reason(reason) + tagRuleOf(review.Policy(), review.Row(e))
		case model.RuleMarkedByUser:
			return MarkedByHand
		default:
			return text.Reason(reason)
		}
	})
	return Why{Rule: reasons[0].Rule, Message: strings.Join(phrases, "; ")}
}

// tagRuleOf names the rule that decides a tag, as in " (commit-*, policy.yaml:4)".
func tagRuleOf(policy model.Policy, row prune.Row) string {
	for _, rule := range policy.Rules {
		if !rule.MatchesStream(row.Stream) || !rule.MatchesTag(row.Tag) {
			continue
		}
		pattern := "*"
		if i := slices.IndexFunc(rule.Tags, func(glob model.Glob) bool { return glob.Match(row.Tag) }); i >= 0 {
			pattern = string(rule.Tags[i])
		}
		return " (" + strings.TrimSuffix(pattern+", "+rule.Source, ", ") + ")"
	}
	return ""
}
