package images

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// planSummary is what the whole plan does.
type planSummary struct {
	counts                 model.Counts
	summary                model.Summary
	policy                 model.Policy
	streams, changes       []layout.Line
	mentioned, moreChanges int
	removed, moved         []layout.Line // a stream and its tags
	removedTags, movedTags int
	skipped                []string
	registry               *model.Registry
}

func newPlanSummary(review *prune.Review) *planSummary {
	work := review.Work()
	p := &planSummary{counts: work.Counts(), summary: review.Summary(), policy: review.Policy(), streams: lossesByStream(review), registry: review.Snapshot().Registry}
	for _, stream := range work.Streams {
		add := func(rows *[]layout.Line, count *int, tags []string, most int) {
			if len(tags) > 0 {
				*count += len(tags)
				*rows = append(*rows, layout.Line{layout.Plain.Of(stream.Stream.String()), layout.Plain.Of(text.Some(tags, most))})
			}
		}
		removed, named := namedByHandFirst(stream.RemovedTags)
		add(&p.removed, &p.removedTags, removed, named)
		add(&p.moved, &p.movedTags, stream.MovedTags, len(stream.MovedTags))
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
		p.changes = append(p.changes, layout.Line{content.Verdict(review, e), layout.Plain.Of(content.RevisionName(row)), layout.Caution.Of(risk(review, e))})
	}
}

func hasRule(rules prune.RuleSet, rule model.Rule) bool {
	return slices.Contains(slices.Collect(rules.All()), rule)
}

// isEmpty also asks the summary, since what moves to the trash may need no deletion now.
func (p *planSummary) isEmpty() bool {
	return p.counts == model.Counts{} && p.summary.DeleteImages == 0
}

// write calls notes below the headline.
func (p *planSummary) write(s *layout.Block, notes func()) {
	if p.isEmpty() {
		notes()
		return
	}
	p.writeHeadline(s)
	notes()
	if len(p.skipped) > 0 {
		s.Alert(layout.Caution, "Not read, so not protecting anything: "+strings.Join(p.skipped, ", "))
	}
	s.BlankLine()
	s.Grid("rl", p.countRows())
	s.Section("Changed by you", "lll", p.changes)
	if p.moreChanges > 0 {
		s.Item(layout.Faint, "and "+text.Number(p.moreChanges)+" more, which f shows in the list")
	}
	s.Section("Tags that move back to an older image", "ll", p.moved)
	s.Section("By stream", "rll", p.streams)
	s.Section("Tags that are removed", "ll", p.removed)
	s.BlankLine()
	s.Paragraph(layout.Faint, "The cluster is read again first. Whatever has come into use is spared, and nothing is added. "+screen.WholePlan)
}

func (p *planSummary) writeHeadline(s *layout.Block) {
	if p.policy.Trash > 0 {
		p.writeTrashHeadline(s)
		return
	}
	if p.registry != nil {
		s.BlankLine()
		s.Labelled(layout.Alarm.Of(" DELETING "), layout.Strong, "This lets the registry free up to "+text.Size(p.summary.FreedBytes)+".")
		s.Paragraph(layout.Plain, text.Reclaim(p.registry.Capabilities)+" "+text.Undo(p.registry.Capabilities)+".")
		return
	}
	if p.counts.Images == 0 {
		s.Heading("This frees nothing. Its images are kept, so restore can undo it while they are.")
		return
	}
	effect := "This frees about " + text.Size(p.summary.FreedBytes) + "."
	if p.policy.KeepBlobs {
		effect = "This leaves the blobs, so it frees nothing."
	}
	s.BlankLine()
	s.Labelled(layout.Alarm.Of(" DELETING CANNOT BE UNDONE "), layout.Strong, effect)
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
	add(layout.Danger, p.mentioned, "revision", " that a custom resource references, marked by you")
	add(layout.Caution, p.removedTags, "whole tag", " removed")
	add(layout.Caution, p.movedTags, "tag", " moved back to an older image, named below")
	if p.registry != nil {
		add(layout.Plain, c.Images, "manifest", ", and no blob")
		return rows
	}
	add(layout.Plain, c.Images, "image", ", with "+text.Count(c.Blobs, "blob")+" and "+text.Count(c.Links(), "repository link"))
	if p.summary.ImportedBytes > 0 {
		rows = append(rows, layout.Line{{}, layout.Faint.Of("and up to " + text.Size(p.summary.ImportedBytes) + " of imported layers, if they were ever stored")})
	}
	return rows
}
