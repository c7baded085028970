package images

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

const (
	sharedName = "(shared)"
	sizeWidth  = len("1023.9 GiB")
)

func (r *reviewer) path(g prune.Group) string {
	group := r.review.Group(g)
	if g == prune.Cluster {
		return group.Name
	}
	return r.path(group.Parent) + " > " + group.Name
}

func (r *reviewer) Title() (title, note string) {
	l := &r.listed
	note = "by " + l.sortedBy
	if l.filter != "" {
		return screen.FilteredTitle(r.path(prune.Cluster), l.filter, l.subset.String()), note
	}
	if l.group != prune.Cluster {
		note = "frees " + text.Size(r.review.Group(l.group).Freed) + ", " + note
	}
	return screen.FilteredTitle(r.path(l.group), "", l.subset.String()), note
}

func (r *reviewer) Empty() string {
	if r.review.Len() > 0 {
		return screen.NoSuchRow
	}
	return "This cluster has no images, so there is nothing to prune."
}

func (r *reviewer) Columns(width int) []layout.Column {
	l := &r.listed
	from := func(least, cells int) int { // a column for wider terminals only
		if width < least {
			return 0
		}
		return cells
	}
	if !l.entries {
		name := "STREAM"
		if l.group == prune.Cluster {
			name = "NAMESPACE"
		}
		nameWidth := min(max(l.nameWidth, len(name))+2, width-40-from(80, 16))
		return []layout.Column{
			{Title: name, Width: nameWidth}, layout.RightColumn("FREES", sizeWidth),
			{Title: "█ GOES ░ STAYS", Width: from(80, min(50, max(14, width-nameWidth-48)))},
			layout.RightColumn("STORED", sizeWidth), {Title: "TO DELETE"},
		}
	}
	name, digest, age := layout.Column{Title: "TAG", Width: min(max(l.nameWidth, 3), width/4)}, from(76, 8)+from(100, 4), 4
	if l.filter != "" {
		name, digest, age = layout.Column{Title: "STREAM:TAG", Width: min(max(l.nameWidth, 10), width/3)}, from(100, 12), from(100, 4)
	}
	return []layout.Column{
		{Title: "ACTION", Width: 9}, name, layout.RightColumn("#", len(strconv.Itoa(l.deepest))), {Title: "IMAGE", Width: digest}, layout.RightColumn("AGE", age),
		layout.RightColumn("SIZE", from(120, 8)), layout.RightColumn("FREES", 8), {Title: "█ GOES", Width: from(120, 10)}, {Title: "WHY"},
	}
}

// storageBar draws what a row stores against the largest row, as ncdu does,
// with the part that goes filled in.
func (r *reviewer) storageBar(width int, freed, stored int64) layout.Span {
	if width == 0 {
		return layout.Span{}
	}
	return layout.Accent.Of(layout.Bar(layout.BarCells(width, stored, r.listed.largest), freed, stored))
}

func (r *reviewer) Row(id int, columns []layout.Column) layout.Line {
	if !r.listed.entries {
		return r.groupRow(id, columns)
	}
	if id == sharedRow {
		g := r.review.Group(r.listed.group)
		return layout.Line{
			{}, layout.Faint.Of(sharedName), {}, {}, {}, layout.Plain.Of(text.Size(g.SharedStored)), layout.Plain.Of(text.Size(g.SharedFreed)),
			r.storageBar(columns[7].Width, g.SharedFreed, g.SharedStored), layout.Faint.Of("layers of several rows"),
		}
	}
	row := r.review.Row(prune.Entry(id))
	name, position, frees := shortTag(row.Tag), "", ""
	if r.listed.filter != "" {
		name = row.Stream.String() + ":" + name
	}
	if row.Tag != "" {
		position = strconv.Itoa(row.Position)
	}
	if row.Verdict == model.VerdictDelete {
		frees = text.Size(row.Frees)
	}
	// The verdict column says this already, and the column is narrow.
	why := strings.TrimPrefix(strings.TrimPrefix(r.why(prune.Entry(id)), "used by "), "referenced ")
	return layout.Line{
		verdictOf(row), layout.Plain.Of(name).CutMiddle(columns[1].Width), layout.Plain.Of(position),
		layout.Faint.Of(row.Digest.Short()[:min(len(row.Digest.Short()), columns[3].Width)]),
		layout.Plain.Of(r.age(row)), layout.Plain.Of(text.Size(row.Size)), layout.Plain.Of(frees),
		r.storageBar(columns[7].Width, row.Frees, row.Stored), layout.Plain.Of(why),
	}
}

func (r *reviewer) groupRow(id int, columns []layout.Column) layout.Line {
	g := r.review.Group(r.listed.group)
	name, freed, stored, count := layout.Faint.Of(sharedName), g.SharedFreed, g.SharedStored, layout.Span{}
	if id != sharedRow {
		g = r.review.Group(prune.Group(id))
		name, freed, stored = layout.Plain.Of(g.Name).CutMiddle(columns[0].Width-2), g.Freed, g.Stored
		count = layout.Plain.Of(text.Number(g.Deleted) + " of " + text.Number(int(g.End-g.First)))
		if g.Changed > 0 {
			name = layout.Caution.Of(name.Text + " *")
		}
	}
	frees := layout.Strong.Of(text.Size(freed))
	if freed == 0 {
		frees.Tone = layout.Faint
	}
	return layout.Line{name, frees, r.storageBar(columns[2].Width, freed, stored), layout.Plain.Of(text.Size(stored)), count}
}

// shortTag drops the digest from a signature's tag, which would set the width
// of the whole column.
func shortTag(tag string) string {
	const prefix, digits = "sha256-", 64
	if strings.HasPrefix(tag, prefix) && len(tag) >= len(prefix)+digits {
		return prefix + "*" + tag[len(prefix)+digits:]
	}
	return cmp.Or(tag, "(none)")
}

func verdictOf(row prune.Row) layout.Span {
	tones := [...]layout.Tone{model.VerdictInUse: layout.Good, model.VerdictPinned: layout.Good, model.VerdictMentioned: layout.Accent, model.VerdictDelete: layout.Danger}
	verdict := tones[row.Verdict].Of(row.Verdict.String())
	if row.Toggled {
		verdict.Text += " *"
	}
	return verdict
}

func (r *reviewer) age(row prune.Row) string {
	return text.Age(r.review.Snapshot().Taken.Sub(row.Created))
}

func (r *reviewer) why(e prune.Entry) string {
	why := text.Why(r.review.Reasons(e))
	if n := r.review.Row(e).Platforms; n > 0 {
		why += "; " + text.Count(n, "platform")
	}
	return why
}

func revisionName(row prune.Row) string {
	return text.Revision(row.Stream, row.Tag, row.Position, row.Digest)
}

func (r *reviewer) Detail(id, width int) []layout.Line {
	lead := layout.Gap(layout.Margin)
	switch {
	case id == sharedRow:
		return []layout.Line{{lead, layout.Strong.Of(sharedName)}, {lead, layout.Plain.Of("Layers that several of these rows hold. Each goes with its last holder.")}}
	case !r.listed.entries:
		g := r.review.Group(prune.Group(id))
		return []layout.Line{{lead, layout.Strong.Of(g.Name)}, {lead, layout.Plain.Of(describeGroup(g))}}
	}
	row := r.review.Row(prune.Entry(id))
	facts := []string{row.Digest.Short(), r.age(row) + " old", text.Size(row.Size)}
	if width >= 140 {
		facts[0], facts[1] = row.Digest.String(), pushed(row)
	}
	return []layout.Line{
		{lead, layout.Strong.Of(revisionName(row)), layout.Gap(layout.Gutter), layout.Plain.Of(strings.Join(facts, "  "))},
		{lead, layout.Plain.Of(text.Sentence(r.why(prune.Entry(id))))},
	}
}

func pushed(row prune.Row) string {
	return "pushed " + row.Created.UTC().Format("2 Jan 2006 15:04 MST")
}

func describeGroup(g prune.GroupInfo) string {
	noun := "revision"
	if g.Untagged {
		noun = "untagged image"
	}
	return "Deletes " + text.Number(g.Deleted) + " of " + text.Count(int(g.End-g.First), noun) +
		", and frees " + text.Size(g.Freed) + " of " + text.Size(g.Stored) + "."
}
