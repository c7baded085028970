package workloads

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// holdings is the view of the revisions that one workload holds.
type holdings struct {
	tab      *tab
	workload prune.Workload
	table    layout.Table
}

func heldAs(held prune.Held) layout.Span {
	if held.State == model.StateActive {
		return layout.Good.Of(text.HeldAs(held.State))
	}
	return layout.Caution.Of(text.HeldAs(held.State))
}

func (v *holdings) Caption() (title, note string, footer []layout.Line) {
	return "workloads > " + text.Workload(v.workload.ObjectID, v.workload.Source), "only holds " + text.Size(v.workload.Frees), nil
}

func (v *holdings) Pane() (title string, write func(*layout.Block)) { return v.tab.explain(v.workload) }

func (v *holdings) Draw(width, height int) (body []layout.Line, position string) {
	review := v.tab.host.Review()
	columns := []layout.Column{
		{Title: "HELD AS", Width: len("scaled to 0")}, {Title: "REVISION", Width: min(56, width-50)}, {Title: "COMMIT", Width: text.CommitWidth},
		layout.RightColumn("AGE", 4), layout.RightColumn("SIZE", 8), {Title: "HOLDERS"},
	}
	return v.table.Draw(width, height, columns, len(v.workload.Holds), func(i int) layout.Line {
		held := v.workload.Holds[i]
		row, holders := review.Row(held.Entry), layout.Faint.Of("several")
		if held.Alone {
			holders = layout.Plain.Of("only it")
		}
		return layout.Line{
			heldAs(held), layout.Plain.Of(content.RevisionName(row)).CutMiddle(columns[1].Width), layout.Faint.Of(text.Commit(review.Provenance(held.Entry).Commit)),
			layout.Plain.Of(text.Age(review.Snapshot().Taken.Sub(row.Created))), layout.Plain.Of(text.Size(row.Size)), holders,
		}
	})
}

func (v *holdings) Actions() []keys.Action {
	holds, app := v.workload.Holds, v.tab.app
	return append(keys.Movement("", v.table.Height, func(by int) { v.table.Move(by, len(holds)) }),
		keys.Open.Does("go to it", func() { v.tab.host.ShowRevision(holds[v.table.Cursor].Entry) }), app.Back(), app.Help())
}
