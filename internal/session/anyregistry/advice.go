package anyregistry

import (
	"context"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Advise tells what build times would change, where a rule keeps tags only for lack of a push time.
func (r *Registry) Advise(ctx context.Context, review *prune.Review) []string {
	undated, unknown := map[model.StreamName]bool{}, 0
	for e := range prune.Entry(review.Len()) {
		row := review.Row(e)
		if row.Position != 1 || row.Age == model.AgePushed || row.Verdict != model.VerdictKeep || row.Locked {
			continue
		}
		rules := slices.Collect(review.Rules(e).All())
		if slices.Contains(rules, model.RuleUnknownAge) {
			unknown++
		} else if !slices.Contains(rules, model.RuleKeepTags) && !slices.Contains(rules, model.RuleKeepYoungTags) {
			continue
		}
		undated[row.Stream] = true
	}
	if len(undated) == 0 || r.options.Inputs.AgeFromBuilt && unknown == 0 {
		return nil
	}
	if r.options.Inputs.AgeFromBuilt {
		return []string{fmt.Sprintf("the age of %s is unknown, so each stays: its image has no build time, or one before 2013 or in the future", text.Count(unknown, "tag"))}
	}
	advice := "the registry tells no push times, so a tag's age counts from when it was first seen here"
	if unknown > 0 {
		advice = fmt.Sprintf("the registry tells no push times, so the age of %s is unknown, and each stays; later reviews count from now", text.Count(unknown, "tag"))
	}
	built, err := r.reader.WithBuildTimes(ctx, review.Snapshot(), func(name model.StreamName) bool { return undated[name] })
	if err != nil {
		return []string{advice + "; --age-from=built goes by build times"}
	}
	would := prune.New(built, review.Policy()).Summary()
	if unknown == 0 && would.DeleteRevisions <= review.Summary().DeleteRevisions {
		return nil
	}
	return []string{fmt.Sprintf("%s; --age-from=built would remove %s and free %s", advice, text.Count(would.DeleteRevisions, "revision"), text.Size(would.FreedBytes))}
}
