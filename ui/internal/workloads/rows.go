package workloads

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// name leaves out the namespace, which has a column.
func name(w prune.Workload) string {
	return text.Workload(model.ObjectID{Kind: w.Kind, Name: w.Name}, w.Source)
}

func stateWord(w prune.Workload) string {
	switch {
	case w.OnlyMentions:
		return model.VerdictMentioned.String()
	case w.State == model.StateActive:
		return model.VerdictInUse.String()
	}
	return content.Idle
}

func (t *tab) state(w prune.Workload) layout.Span {
	tone := layout.Plain
	if w.State != model.StateActive {
		tone = layout.Caution
	}
	return tone.Of(text.WorkloadState(w.Workload, t.host.Review().Snapshot().Taken))
}

func (t *tab) Title() (title, note string) {
	shown := ""
	if t.onlyIdle() {
		shown = "idle"
	}
	note = "by " + orders[t.list.Order%len(orders)].name
	if t.idleBytes > 0 && !t.working {
		note = text.Size(t.idleBytes) + " idle, " + note
	}
	return screen.FilteredTitle("workloads", t.list.Filter, shown), note
}

func (t *tab) WriteAlerts(*layout.Block) {}

func (t *tab) Empty() string {
	switch {
	case t.working:
		return "Working out what each workload holds…"
	case len(t.workloads) == 0:
		return "No workload uses an image of this registry."
	}
	return screen.NoSuchRow
}

func (t *tab) Columns(width int) []layout.Column {
	return []layout.Column{
		layout.RightColumn("ONLY HOLDS", layout.SizeWidth), {Title: "NAMESPACE", Width: min(t.namespaceWidth, width/6)},
		{Title: "WORKLOAD", Width: min(t.nameWidth, width/3)}, {Title: "STATE"},
	}
}

func (t *tab) Row(id int, columns []layout.Column) layout.Line {
	w := t.workloads[id]
	frees := layout.Strong.Of(text.Size(w.Frees))
	if w.Frees == 0 {
		frees.Tone = layout.Faint
	}
	return layout.Line{frees, layout.Plain.Of(w.Namespace).CutMiddle(columns[1].Width), layout.Plain.Of(name(w)).CutMiddle(columns[2].Width), t.state(w)}
}

func (t *tab) Detail(id, _ int) []layout.Line {
	w, lead := t.workloads[id], layout.Gap(layout.Margin)
	return []layout.Line{
		{lead, layout.Strong.Of(text.Workload(w.ObjectID, w.Source)), layout.Gap(layout.Gutter), layout.Faint.Of("d shows how to release its images")},
		{lead, layout.Plain.Of(text.WorkloadCost(w.Workload))},
	}
}

func (t *tab) Explain(id int) (title string, write func(*layout.Block)) {
	return t.explain(t.workloads[id])
}

func (t *tab) explain(w prune.Workload) (title string, write func(*layout.Block)) {
	const mostHolds = 12
	return text.Workload(w.ObjectID, w.Source), func(s *layout.Block) {
		state, verdict := t.state(w), layout.Good
		if w.State != model.StateActive {
			verdict = layout.Caution
		}
		s.BlankLine()
		s.Labelled(verdict.Of(strings.ToUpper(stateWord(w))), layout.Strong, state.Text)
		s.BlankLine()
		s.Paragraph(layout.Plain, text.WorkloadCost(w.Workload))
		var rows []layout.Line
		for _, held := range w.Holds[:min(mostHolds, len(w.Holds))] {
			row := t.host.Review().Row(held.Entry)
			rows = append(rows, layout.Line{heldAs(held), layout.Plain.Of(content.RevisionName(row)), layout.Plain.Of(text.Size(row.Size))})
		}
		s.Section("Holds "+text.Count(len(w.Holds), "revision"), "llr", rows)
		if more := len(w.Holds) - mostHolds; more > 0 {
			s.Item(layout.Faint, "and "+text.Number(more)+" more")
		}
		advice, command := text.Release(w.Workload)
		s.BlankLine()
		s.Paragraph(layout.Plain, advice)
		if command != "" {
			s.Command(t.host.AdaptCommand(command))
		}
	}
}
