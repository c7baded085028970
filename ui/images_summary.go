package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// planSummary is what the whole plan does.
type planSummary struct {
	counts                 model.Counts
	summary                model.Summary
	policy                 model.Policy
	largest, changes       []line
	mentioned, moreChanges int
	removed, moved         []line // a stream and its tags
	removedTags, movedTags int
	skipped                []string
}

func newPlanSummary(review *prune.Review) *planSummary {
	work := review.Work()
	p := &planSummary{counts: work.Counts(), summary: review.Summary(), policy: review.Policy(), largest: largestSavings(review)}
	for _, stream := range work.Streams {
		add := func(rows *[]line, count *int, tags []string) {
			if *count += len(tags); len(tags) > 0 {
				*rows = append(*rows, line{plain.of(stream.Stream.String()), plain.of(strings.Join(tags, " "))})
			}
		}
		add(&p.removed, &p.removedTags, stream.RemovedTags)
		add(&p.moved, &p.movedTags, stream.MovedTags)
	}
	p.listChanges(review)
	for _, kind := range review.Snapshot().Kinds {
		if kind.State == model.KindSkipped {
			p.skipped = append(p.skipped, kindName(kind))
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
		p.changes = append(p.changes, line{verdictOf(row), plain.of(revisionName(row)), caution.of(risk(review, e))})
	}
}

func hasRule(rules prune.RuleSet, rule model.Rule) bool {
	return slices.Contains(slices.Collect(rules.All()), rule)
}

func largestSavings(review *prune.Review) (rows []line) {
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
	add := func(name span, bytes int64) {
		rows = append(rows, line{name, accent.of(bar(20, bytes, all.Freed)), plain.of(text.Size(bytes))})
	}
	for _, g := range groups {
		add(plain.of(g.Name), g.Freed)
		rest -= g.Freed
	}
	if rest > 0 {
		add(faint.of("the rest"), rest)
	}
	return rows
}

func (p *planSummary) write(s *sheet) {
	if p.counts == (model.Counts{}) {
		return
	}
	s.heading(p.headline())
	if len(p.skipped) > 0 {
		s.flag(caution, "Not read, so not protecting anything: "+strings.Join(p.skipped, ", "))
	}
	s.skip()
	s.grid("rl", p.countRows())
	section := func(title, align string, rows []line) {
		if len(rows) > 0 {
			s.heading(title)
			s.grid(align, rows)
		}
	}
	section("Changed by you", "lll", p.changes)
	if p.moreChanges > 0 {
		s.item(faint, "and "+text.Number(p.moreChanges)+" more, which f shows in the list")
	}
	section("Largest", "llr", p.largest)
	s.skip()
	s.say(faint, "The cluster is read again first. Whatever has come into use is spared, and nothing is added. "+wholePlan)
	section("Tags that move back to an older image", "ll", p.moved)
	section("Tags that go", "ll", p.removed)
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

func (p *planSummary) countRows() (rows []line) {
	add := func(t tone, count int, noun, rest string) {
		if count > 0 {
			number, counted, _ := strings.Cut(text.Count(count, noun), " ")
			rows = append(rows, line{strong.of(number), t.of(counted + rest)})
		}
	}
	c := p.counts
	add(plain, c.Revisions, "tag revision", ", in "+text.Count(c.Streams, "stream"))
	add(danger, p.mentioned, "revision", " that an object mentions, marked by you")
	add(caution, p.removedTags, "whole tag", ", named below")
	add(caution, p.movedTags, "tag", " moved back to an older image, named below")
	add(plain, c.Images, "image", ", with "+text.Count(c.Blobs, "blob")+" and "+text.Count(c.Links(), "repository link"))
	if p.summary.ImportedBytes > 0 {
		rows = append(rows, line{{}, faint.of("and up to " + text.Size(p.summary.ImportedBytes) + " of imported layers, if they were ever stored")})
	}
	return rows
}
