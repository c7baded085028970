package historytab

import (
	"path"
	"time"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// runs is the source of the list of runs.
type runs struct {
	screen.Flat
	tab       *tab
	list      *screen.List
	listing   history.Listing
	read      bool
	storedNow int64
}

func (r *runs) Arrange() {
	rows := make([]int, len(r.listing.Runs))
	for i := range rows {
		rows[i] = i
	}
	r.list.Replace(rows, screen.NoRow)
}

func (r *runs) Title() (title, note string) {
	var freed int64
	for _, run := range r.listing.Runs {
		freed += run.Done.Bytes
	}
	return "History", text.Count(len(r.listing.Runs), "run") + " freed " + text.Size(freed)
}

func (r *runs) Empty() string {
	if !r.read {
		return "Reading the journals, and the records in the cluster…"
	}
	return "No run is known yet. Each deletion records itself on its machine, and in the state namespace if there is one."
}

func (r *runs) WriteAlerts(s *layout.Block) {
	writeWarnings(s, r.listing.Warnings)
	writeStored(s, r.listing.Runs, r.storedNow)
}

func (r *runs) Columns(width int) []layout.Column {
	who, spared := 12, 0
	if width >= 100 {
		who, spared = 14, 6
	}
	return []layout.Column{
		{Title: "WHEN", Width: 11}, {Title: "WHO", Width: who}, {Title: "DID", Width: 8},
		layout.RightColumn("REVISIONS", 9), layout.RightColumn("FREED", 9), layout.RightColumn("SPARED", spared), {},
	}
}

func (r *runs) Row(id int, columns []layout.Column) layout.Line {
	run, now := r.listing.Runs[id], r.tab.app.Clock.Now()
	did := actionSpan(run.Action)
	if !run.Success {
		did = layout.Danger.Of("FAILED")
	}
	return layout.Line{
		layout.Plain.Of(when(run.Started, now)), layout.Plain.Of(path.Base(run.Who())).CutMiddle(columns[1].Width), did,
		layout.Plain.Of(text.Number(run.Done.Revisions)), layout.Plain.Of(run.Freed()), layout.Plain.Of(text.Number(run.Spared)), noteSpan(run, now),
	}
}

func (r *runs) Detail(id, _ int) []layout.Line {
	run := r.listing.Runs[id]
	return []layout.Line{
		{layout.Gap(layout.Margin), layout.Plain.Of(run.Who() + " " + run.Outcome())},
		{layout.Gap(layout.Margin), layout.Faint.Of("run " + run.ID + "  "), noteSpan(run, r.tab.app.Clock.Now())},
	}
}

func (r *runs) Opens(int) bool { return true }

func (r *runs) Open(id int) {
	t, run := r.tab, r.listing.Runs[id]
	title := "History > " + when(run.Started, t.app.Clock.Now()) + ", " + run.Who()
	t.app.Await(func() screen.Update {
		detail := t.backend.Detail(t.app.Context, run, history.Query{})
		source := newEntries(t, title, []history.Detail{detail}, detail.Warnings)
		source.empty = "This run removed no revision and no image."
		return source.show
	})
}

func (r *runs) Explain(id int) (title string, write func(*layout.Block)) {
	run, now := r.listing.Runs[id], r.tab.app.Clock.Now()
	return "Run " + run.ID, func(s *layout.Block) {
		s.BlankLine()
		writeRun(s, run, now)
		s.BlankLine()
		field(s, "Removed", text.Count(run.Done.Revisions, "revision")+" from "+text.Count(run.Done.Streams, "stream"))
		field(s, "Deleted", text.Count(run.Done.Images, "image")+", "+text.Count(run.Done.Blobs, "blob"))
		if !run.Estimated {
			field(s, "Freed", run.Freed())
		}
		if run.Spared > 0 {
			field(s, "Spared", text.Number(run.Spared)+" that came to be needed during the run")
		}
		s.BlankLine()
		switch note := noteSpan(run, now); {
		case !run.Success:
			s.Alert(layout.Danger, run.Error)
		case note.Text != "":
			s.Paragraph(note.Tone, note.Text)
		}
		if run.Estimated {
			s.Paragraph(layout.Faint, history.EstimatedNote)
		}
		if run.Journal != "" {
			field(s, "Journal", run.Journal)
		}
	}
}

func (r *runs) RowActions() []keys.Action {
	return []keys.Action{restoreKey.Does("restore", r.list.OnRow(func(id int) {
		run := r.listing.Runs[id]
		r.tab.restore(run, func() []history.Entry { return r.tab.backend.Detail(r.tab.app.Context, run, history.Query{}).Entries })
	}))}
}

func (r *runs) ListActions() []keys.Action {
	return []keys.Action{
		keys.Reload.Does("", r.tab.host.Reload),
		keys.Warnings.Does("", func() { r.tab.app.ShowWarnings(r.listing.Warnings) }),
	}
}

// when is short, and the more exact the more recent.
func when(at, now time.Time) string {
	at = at.In(now.Location())
	switch {
	case at.Year() != now.Year():
		return at.Format("2 Jan 2006")
	case at.YearDay() == now.YearDay():
		return at.Format("today 15:04")
	}
	return at.Format("2 Jan")
}
