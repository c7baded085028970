package historytab

import (
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// entries is the source of the list of what one run removed, or of what a search found.
type entries struct {
	screen.Flat
	tab          *tab
	list         *screen.List
	title, empty string
	rows         []entryRow
	warnings     []string
	manyRuns     bool
	widestName   int
}

type entryRow struct {
	run   *history.Run
	entry *history.Entry
}

func newEntries(t *tab, title string, details []history.Detail, warnings []string) *entries {
	source := &entries{tab: t, title: title, warnings: warnings, widestName: len("NAME")}
	for i := range details {
		for j := range details[i].Entries {
			source.rows = append(source.rows, entryRow{&details[i].Run, &details[i].Entries[j]})
			source.widestName = max(source.widestName, len(details[i].Entries[j].Name()))
		}
	}
	return source
}

func (e *entries) show() {
	e.list = &screen.List{App: e.tab.app, Source: e}
	e.Arrange()
	e.tab.app.Push(view{List: e.list})
}

func (e *entries) Arrange() {
	query := history.Search(e.list.Filter)
	var rows []int
	for i, row := range e.rows {
		if query.Matches(*row.entry) {
			rows = append(rows, i)
		}
	}
	e.list.Replace(rows, screen.NoRow)
}

func (e *entries) Title() (title, note string) {
	return screen.FilteredTitle(e.title, e.list.Filter, ""), text.Number(len(e.list.Rows)) + " removed"
}

func (e *entries) Empty() string               { return e.empty }
func (e *entries) WriteAlerts(s *layout.Block) { writeWarnings(s, e.warnings) }

func (e *entries) Columns(width int) []layout.Column {
	when, digest := 0, 12
	if e.manyRuns {
		when = 11
	}
	if width < 100 {
		digest = 0
	}
	return []layout.Column{
		{Title: "WHEN", Width: when}, {Title: "DID", Width: 8}, {Title: "NAME", Width: min(e.widestName, width*2/5)},
		{Title: "DIGEST", Width: digest}, {Title: "WHY"},
	}
}

func (e *entries) Row(id int, columns []layout.Column) layout.Line {
	run, entry := e.rows[id].run, *e.rows[id].entry
	return layout.Line{
		layout.Plain.Of(when(run.Started, e.tab.app.Clock.Now())), actionSpan(run.Fate(entry)),
		layout.Plain.Of(entry.Name()).CutMiddle(columns[2].Width), layout.Faint.Of(entry.Digest.Short()), layout.Plain.Of(entry.Reason()),
	}
}

func (e *entries) Detail(id, _ int) []layout.Line {
	entry := e.rows[id].entry
	return []layout.Line{
		{layout.Gap(layout.Margin), layout.Plain.Of(entry.Name()), layout.Faint.Of("  " + entry.Digest.Short())},
		{layout.Gap(layout.Margin), layout.Plain.Of(entry.Reason())},
	}
}

func (e *entries) Explain(id int) (title string, write func(*layout.Block)) {
	run, entry, now := *e.rows[id].run, *e.rows[id].entry, e.tab.app.Clock.Now()
	return entry.Name(), func(s *layout.Block) {
		s.BlankLine()
		s.Labelled(actionSpan(run.Fate(entry)), layout.Plain, entry.Reason())
		s.BlankLine()
		writeRun(s, run, now)
		field(s, "Run", run.ID)
		if !entry.Created.IsZero() {
			field(s, "Pushed", entry.Created.In(now.Location()).Format("2 Jan 2006 15:04 MST"))
		}
		if !entry.Digest.IsZero() {
			field(s, "Digest", entry.Digest.String())
		}
		s.BlankLine()
		if entry.ImageDeleted {
			s.Paragraph(layout.Plain, "Its image was deleted. Only a push brings it back.")
		} else {
			s.Paragraph(layout.Plain, "That run left its image. R puts it back, if the image is still there.")
		}
	}
}

func (e *entries) RowActions() []keys.Action {
	return []keys.Action{restoreKey.Does("restore", e.list.OnRow(func(id int) {
		row := e.rows[id]
		e.tab.restore(*row.run, func() []history.Entry { return []history.Entry{*row.entry} })
	}))}
}

func (e *entries) ListActions() []keys.Action {
	return []keys.Action{keys.Warnings.Does("", func() { e.tab.app.ShowWarnings(e.warnings) })}
}
