package findings

import (
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (f *List) RowActions() []keys.Action {
	return append(f.onRows(), keys.Copy.Does("", f.View.OnRow(f.copyName)))
}

func (f *List) ListActions() []keys.Action { return f.onList() }

func (f *List) Opens(id int) bool { return f.Link != nil && f.Link(f.report.Findings[id]) != nil }
func (f *List) Open(id int)       { f.Link(f.report.Findings[id])() }

func (f *List) SelectsRanges() bool { return f.chooser != nil }
func (f *List) Marked(id int) bool  { return f.report.Findings[id].Verdict == verdictDelete }
func (f *List) KeepRows(ids []int)  { f.chooser.keepRows(ids) }
func (f *List) MarkRows(ids []int)  { f.chooser.markRows(ids) }

// Guide implements screen.Guided.
func (f *List) Guide() screen.Guide {
	guide := screen.Guide{
		FilterHint: "Parts of a name, a verdict or a reason, or a pattern.",
		Filter: []layout.Line{
			screen.Example("gateway", "any part of a name, a verdict or a reason"),
			screen.Example("api-*", "a pattern for a name"),
			screen.Example("api !secret", "the first word, but not the second"),
			screen.Example("!api v1", "all that this filter would not find"),
		},
	}
	if f.chooser != nil {
		guide.Legend = []layout.Line{
			screen.Mark(layout.Danger.Of("DELETE"), "deleted when you confirm the plan"),
			screen.Mark(layout.Plain.Of("keep"), "kept; space marks it"),
			screen.Mark(layout.Good.Of("locked"), "kept, and cannot be marked"),
			screen.Mark(layout.Plain.Of("*"), "you changed it"),
		}
	}
	return guide
}
