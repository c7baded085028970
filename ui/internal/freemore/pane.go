package freemore

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// mostSubjects bounds the lists in a pane.
const mostSubjects = 15

// Pane implements screen.Paned.
func (t *Tab) Pane() (title string, write func(*layout.Block)) {
	switch i := t.table.Cursor; {
	case !t.listed || i >= t.rows():
		return "", nil
	case i >= len(t.ways):
		return "Advice", func(s *layout.Block) { writeAdvice(s, t.advice[i-len(t.ways)]) }
	case t.ways[i].Rule == nil:
		return "Fewer revisions", func(s *layout.Block) { t.writeRevisions(s, t.ways[i]) }
	default:
		return strings.Join(suggest.Templates(t.ways[i].Rule.Tags), ", "), func(s *layout.Block) {
			writeGain(s, t.ways[i].Gain)
			writeRule(s, *t.ways[i].Rule)
			if t.detail.Current() {
				t.detail.Value.writeLadder(s, "On its own, keeping the newest")
				t.detail.Value.writeReach(s)
			}
		}
	}
}

// explain shows the pane as a page, for a terminal that has no room for it.
func (t *Tab) explain() {
	if title, write := t.Pane(); write != nil {
		t.app.Push(&screen.Page{Title: title, Live: write, Keys: []keys.Action{t.app.Back()}})
	}
}

func writeGain(s *layout.Block, gain suggest.Gain) {
	if gain.Bytes < 0 {
		s.Paragraph(layout.Strong, "Keeps "+text.Size(-gain.Bytes)+" that would otherwise be deleted.")
		return
	}
	s.Paragraph(layout.Strong, fmt.Sprintf("Frees %s: removes %s and %s.", text.Size(gain.Bytes), text.Count(gain.Tags, "tag"), text.Count(gain.Revisions, "revision")))
}

func writeRule(s *layout.Block, rule model.TagRule) {
	streams := seq.MapSlice(rule.Streams, func(pattern model.Glob) string { return string(pattern) })
	s.BlankLine()
	s.Grid("ll", []layout.Line{
		{layout.Faint.Of("Streams"), layout.Plain.Of(allIfNone(streams))},
		{layout.Faint.Of("Tags"), layout.Plain.Of(allIfNone(suggest.Templates(rule.Tags)))},
		{layout.Faint.Of("Keeps"), layout.Plain.Of(suggest.Keeps(rule) + " in each stream, and whatever is in use or pinned")},
	})
}

func allIfNone(patterns []string) string {
	if len(patterns) == 0 {
		return "all"
	}
	return text.Some(patterns, mostSubjects)
}

func (t *Tab) writeRevisions(s *layout.Block, way suggest.Way) {
	writeGain(s, way.Gain)
	s.BlankLine()
	s.Paragraph(layout.Plain, "Each tag keeps its last "+strconv.Itoa(way.KeepTagRevisions)+" of "+strconv.Itoa(t.base.Policy().KeepTagRevisions)+
		" revisions, and whatever is in use or pinned. No tag is removed, but there are fewer images to roll back to, for latest and prod too.")
}

func writeAdvice(s *layout.Block, advice suggest.Advice) {
	s.Paragraph(layout.Strong, "Up to "+text.Size(advice.Bytes)+" is "+advice.Summary+".")
	s.BlankLine()
	s.Paragraph(layout.Plain, advice.Next)
	s.Section("The largest, without the layers that they share", "rl", seq.MapSlice(advice.Subjects[:min(len(advice.Subjects), mostSubjects)], func(subject suggest.Subject) layout.Line {
		return layout.Line{layout.Plain.Of(text.Size(subject.Bytes)), layout.Plain.Of(subject.Name)}
	}))
}
