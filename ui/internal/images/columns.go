package images

import (
	"strconv"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// The columns of a list of revisions.
const (
	actionColumn = iota
	nameColumn
	positionColumn
	commitColumn
	imageColumn
	ageColumn
	sizeColumn
	freesColumn
	barColumn
	whyColumn
)

// optionalColumn is added if it leaves WHY that much room.
type optionalColumn struct{ column, width, leaves int }

// optionalColumns returns them in the order in which they are added. A commit says more than a digest.
func optionalColumns(commits bool) []optionalColumn {
	const shortWhy = len("older than the last 3 pushes")
	if commits {
		return []optionalColumn{{ageColumn, 4, 20}, {commitColumn, 7, shortWhy}, {sizeColumn, 8, 50}, {barColumn, 10, 50}, {imageColumn, 7, 50}}
	}
	return []optionalColumn{{ageColumn, 4, 20}, {imageColumn, 7, shortWhy}, {sizeColumn, 8, 50}, {barColumn, 10, 50}}
}

func (r *reviewer) Columns(width int) []layout.Column {
	l := &r.listed
	if !l.entries {
		return l.groupColumns(width)
	}
	name := layout.Column{Title: "TAG", Width: min(max(l.nameWidth, 3), width/4)}
	if l.namesStreams {
		name = layout.Column{Title: "STREAM:TAG", Width: min(max(l.nameWidth, 10), width/3)}
	}
	columns := []layout.Column{
		actionColumn: {Title: "ACTION", Width: len("mentioned")}, nameColumn: name,
		positionColumn: layout.RightColumn("#", len(strconv.Itoa(l.deepest))), commitColumn: {Title: "COMMIT"}, imageColumn: {Title: "IMAGE"},
		ageColumn: layout.RightColumn("AGE", 0), sizeColumn: layout.RightColumn("SIZE", 0),
		freesColumn: layout.RightColumn("FREES", 8), barColumn: {}, whyColumn: {Title: "WHY"},
	}
	for _, optional := range optionalColumns(r.listsCommits()) {
		if layout.LastWidth(width, columns)-optional.width-layout.Gutter >= optional.leaves {
			columns[optional.column].Width = optional.width
		}
	}
	return columns
}

func (l *listing) groupColumns(width int) []layout.Column {
	name := "STREAM"
	if l.group == prune.Cluster {
		name = "NAMESPACE"
	}
	columns := []layout.Column{
		{Title: name, Width: min(max(l.nameWidth, len(name))+2, width/3)}, layout.RightColumn("STORED", layout.SizeWidth), layout.RightColumn("", len("100%")),
		{Title: "█ DELETE ░ KEEP"}, layout.RightColumn("FREES", layout.SizeWidth), {Title: "TO DELETE"},
	}
	longestCount := max(len("TO DELETE"), 2*len(text.Number(l.mostEntries))+len(" of "))
	if room := layout.LastWidth(width, columns) - longestCount - layout.Gutter; room >= 5 {
		columns[3].Width = min(50, room)
		if room < layout.Plain.Of(columns[3].Title).Width() {
			columns[3].Title = ""
		}
	}
	return columns
}
