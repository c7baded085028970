package images

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// planSummary is what the whole plan does.
type planSummary struct {
	counts                 model.Counts
	summary                model.Summary
	policy                 model.Policy
	largest, changes       []layout.Line
	mentioned, moreChanges int
	removed, moved         []layout.Line // a stream and its tags
	removedTags, movedTags int
	skipped                []string
}

func newPlanSummary(review *prune.Review) *planSummary {
	work := review.Work()
	p := &planSummary{counts: work.Counts(), summary: review.Summary(), policy: review.Policy(), largest: largestSavings(review)}
	for _, stream := range work.Streams {
		add := func(rows *[]layout.Line, count *int, tags []string) {
			if len(tags) > 0 {
				*count += len(tags)
				*rows = append(*rows, layout.Line{layout.Plain.Of(stream.Stream.String()), layout.Plain.Of(strings.Join(tags, " "))})
			}
		}
		add(&p.removed, &p.removedTags, stream.RemovedTags)
		add(&p.moved, &p.movedTags, stream.MovedTags)
	}
	p.listChanges(review)
	for _, kind := range review.Snapshot().Kinds {
		if kind.State == model.KindSkipped {
			p.skipped = append(p.skipped, text.Kind(kind))
		}
	}
	return p
}

// listChanges names a few changes, but every mark that overrules a mention:
// those are the ones that may break something.
func (p *planSummary) listChanges(review *prune.Review) {
	const few = 10
	var overruling, others []prune.Entry
	mentions := map[prune.RuleSet]bool{}
	for _, e := range review.Changed() {
		rules := review.Rules(e)
		if _, known := mentions[rules]; !known {
			mentions[rules] = hasRule(rules, model.RuleMentioned)
		}
		if mentions[rules] && review.Row(e).Verdict == model.VerdictDelete {
			overruling = append(overruling, e)
		} else {
			others = append(others, e)
		}
	}
	p.mentioned, p.moreChanges = len(overruling), max(0, len(others)-few)
	for _, e := range append(overruling, others[:len(others)-p.moreChanges]...) {
		row := review.Row(e)
		p.changes = append(p.changes, layout.Line{verdictOf(row), layout.Plain.Of(revisionName(row)), layout.Caution.Of(risk(review, e))})
	}
}

func hasRule(rules prune.RuleSet, rule model.Rule) bool {
	return slices.Contains(slices.Collect(rules.All()), rule)
}

func largestSavings(review *prune.Review) (rows []layout.Line) {
	const named = 3
	all := review.Group(prune.Cluster)
	var groups []prune.GroupInfo
	for _, g := range all.Children {
		if info := review.Group(g); info.Freed > 0 {
			groups = append(groups, info)
		}
	}
	slices.SortStableFunc(groups, func(a, b prune.GroupInfo) int { return cmp.Compare(b.Freed, a.Freed) })
	groups, rest := groups[:min(named, len(groups))], all.Freed
	add := func(name layout.Span, bytes int64) {
		rows = append(rows, layout.Line{name, layout.Accent.Of(layout.Bar(20, bytes, all.Freed)), layout.Plain.Of(text.Size(bytes))})
	}
	for _, g := range groups {
		add(layout.Plain.Of(g.Name), g.Freed)
		rest -= g.Freed
	}
	if rest > 0 {
		add(layout.Faint.Of("the rest"), rest)
	}
	return rows
}

func (p *planSummary) write(s *layout.Block) {
	if p.counts == (model.Counts{}) {
		return
	}
	s.Heading(p.headline())
	if len(p.skipped) > 0 {
		s.Alert(layout.Caution, "Not read, so not protecting anything: "+strings.Join(p.skipped, ", "))
	}
	s.BlankLine()
	s.Grid("rl", p.countRows())
	s.Section("Changed by you", "lll", p.changes)
	if p.moreChanges > 0 {
		s.Item(layout.Faint, "and "+text.Number(p.moreChanges)+" more, which f shows in the list")
	}
	s.Section("Largest", "llr", p.largest)
	s.BlankLine()
	s.Paragraph(layout.Faint, "The cluster is read again first. Whatever has come into use is spared, and nothing is added. "+screen.WholePlan)
	s.Section("Tags that move back to an older image", "ll", p.moved)
	s.Section("Tags that go", "ll", p.removed)
}

func (p *planSummary) headline() string {
	switch {
	case p.counts.Images == 0:
		return "This frees nothing. Its images stay, so restore can undo it while they do."
	case p.policy.KeepBlobs:
		return "This leaves the blobs, so it frees nothing. It cannot be undone."
	}
	return "This frees about " + text.Size(p.summary.FreedBytes) + ", and cannot be undone."
}

func (p *planSummary) countRows() (rows []layout.Line) {
	add := func(t layout.Tone, count int, noun, rest string) {
		if count > 0 {
			number, counted, _ := strings.Cut(text.Count(count, noun), " ")
			rows = append(rows, layout.Line{layout.Strong.Of(number), t.Of(counted + rest)})
		}
	}
	c := p.counts
	add(layout.Plain, c.Revisions, "tag revision", ", in "+text.Count(c.Streams, "stream"))
	add(layout.Danger, p.mentioned, "revision", " that an object mentions, marked by you")
	add(layout.Caution, p.removedTags, "whole tag", ", named below")
	add(layout.Caution, p.movedTags, "tag", " moved back to an older image, named below")
	add(layout.Plain, c.Images, "image", ", with "+text.Count(c.Blobs, "blob")+" and "+text.Count(c.Links(), "repository link"))
	if p.summary.ImportedBytes > 0 {
		rows = append(rows, layout.Line{{}, layout.Faint.Of("and up to " + text.Size(p.summary.ImportedBytes) + " of imported layers, if they were ever stored")})
	}
	return rows
}
