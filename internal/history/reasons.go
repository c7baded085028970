package history

import (
	"slices"
	"strings"
	"unique"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// MarkedByHand stands for "marked by you", since others read the history.
const MarkedByHand = "marked by hand"

// Reasons holds why a review deletes each revision. A run keeps it in place of
// the review, which can take hundreds of megabytes.
type Reasons map[streamTag][]deletedRevision

type streamTag struct {
	stream model.StreamName
	tag    string
}

type deletedRevision struct {
	digest  model.Digest
	created int64
	why     unique.Handle[Why]
}

// NewReasons takes time in step with what the review deletes.
func NewReasons(review *prune.Review) Reasons {
	reasons := Reasons{}
	for e := range prune.Entry(review.Summary().Revisions) {
		if row := review.Row(e); row.Verdict == model.VerdictDelete {
			key := streamTag{row.Stream, row.Tag}
			reasons[key] = append(reasons[key], deletedRevision{row.Digest, row.Created.Unix(), unique.Make(whyOf(review, e))})
		}
	}
	return reasons
}

// For returns the reason for each revision of a removal, in order. It is zero for
// a revision that the review does not delete.
func (r Reasons) For(removal model.Removal) (all []Why) {
	for _, tag := range removal.Tags {
		deleted := r[streamTag{removal.Stream, tag.Before.Name}]
		for _, position := range tag.Removed {
			all = append(all, whyAmong(deleted, tag.Before.Revisions[position]))
		}
	}
	return all
}

func whyAmong(deleted []deletedRevision, revision model.Revision) Why {
	for _, d := range deleted {
		if d.created == revision.Created.Unix() && d.digest == revision.Digest {
			return d.why.Value()
		}
	}
	return Why{}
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
