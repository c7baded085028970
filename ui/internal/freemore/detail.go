package freemore

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// ladder holds the counts of tags that a rule is compared at.
var ladder = [...]int{5, 10, 25, 50}

// ruleDetail is what a rule matches, and what it frees at each step of the ladder.
type ruleDetail struct {
	reach suggest.Reach
	frees [len(ladder)]int64
}

// wantDetail takes a review that never changes, and the rule's position among its policy's rules.
func wantDetail(app *screen.App, detail *screen.Later[string, ruleDetail], review *prune.Review, position int, rule model.TagRule) {
	rule.KeepTags = nil
	detail.Want(app.Background, keyOf(rule), func() (d ruleDetail) {
		d.reach = suggest.ReachOf(review, review.Policy().Rules[:position], rule)
		for i, keep := range ladder {
			rule.KeepTags = &keep
			d.frees[i] = suggest.Preview(review, position, rule).Bytes
		}
		return d
	})
}

func keyOf(rule model.TagRule) string {
	return fmt.Sprint(rule.Streams, rule.Tags, suggest.Keeps(rule))
}

func (d ruleDetail) writeLadder(s *layout.Block, heading string) {
	const barWidth = 16
	var rows []layout.Line
	for i, keep := range ladder {
		rows = append(rows, layout.Line{
			layout.Plain.Of(strconv.Itoa(keep)), layout.Plain.Of("frees"), layout.Plain.Of(text.Size(d.frees[i])),
			layout.Meter.Of(layout.Bar(barWidth, d.frees[i], slices.Max(d.frees[:]))),
		})
	}
	s.Section(heading, "rlrl", rows)
}

func (d ruleDetail) matches() string {
	sentence := "Matches " + text.Count(d.reach.Tags, "tag") + " in " + text.Count(d.reach.Streams, "stream")
	if d.reach.Needed > 0 {
		sentence += "; " + text.Number(d.reach.Needed) + " must stay"
	}
	if d.reach.Shielded > 0 {
		sentence += "; " + text.Number(d.reach.Shielded) + " more follow an earlier rule"
	}
	return sentence + "."
}

func (d ruleDetail) writeReach(s *layout.Block) {
	s.Heading(d.matches())
	s.Grid("l", d.examples())
}

func (d ruleDetail) examples() (rows []layout.Line) {
	for _, name := range slices.Concat(d.reach.HandNames, d.reach.Examples) {
		rows = append(rows, layout.Line{layout.Faint.Of(name)})
	}
	return rows
}

// handNamedWarning is empty unless the rule matches a release, or a tag such as latest.
func handNamedWarning(reach suggest.Reach) string {
	if reach.HandNamed == 0 {
		return ""
	}
	return "It matches " + text.Count(reach.HandNamed, "tag") + " that a person may have named, such as " + reach.HandNames[0] + "."
}
