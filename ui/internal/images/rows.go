package images

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

const sharedName = "(shared)"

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
		return screen.FilteredTitle(r.path(l.searched), l.filter, l.subset.String()), note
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

// storageBar draws what a row stores against the largest row, as ncdu does,
// with the part that is deleted filled in.
func storageBar(width int, freed, stored, largest int64) layout.Span {
	if width == 0 {
		return layout.Span{}
	}
	return layout.Meter.Of(layout.Bar(layout.BarCells(width, stored, largest), freed, stored))
}

func (r *reviewer) Row(id int, columns []layout.Column) layout.Line {
	if !r.listed.entries {
		return r.groupRow(id, columns)
	}
	if id == sharedRow {
		g := r.review.Group(r.listed.group)
		return layout.Line{
			nameColumn: layout.Faint.Of(sharedName), sizeColumn: layout.Faint.Of(text.Size(g.SharedStored)), freesColumn: deletedSize(g.SharedFreed),
			barColumn: storageBar(columns[barColumn].Width, g.SharedFreed, g.SharedStored, r.listed.largest),
			whyColumn: layout.Faint.Of("layers of several rows"),
		}
	}
	e := prune.Entry(id)
	row := r.review.Row(e)
	name, position, frees := shortTag(row.Tag), "", layout.Faint.Of(text.Size(r.review.WouldFree(e)))
	if r.listed.namesStreams {
		name = row.Stream.String() + ":" + name
	}
	if row.Tag != "" {
		position = strconv.Itoa(row.Position)
	}
	if row.Verdict == model.VerdictDelete {
		frees = deletedSize(row.Frees)
	}
	// The verdict column says this already, and the column is narrow.
	why := strings.TrimPrefix(strings.TrimPrefix(r.why(e), "used by "), "referenced ")
	return layout.Line{
		actionColumn:   content.Verdict(r.review, e),
		nameColumn:     layout.Plain.Of(name).CutMiddle(columns[nameColumn].Width),
		positionColumn: layout.Plain.Of(position),
		commitColumn:   layout.Plain.Of(text.Commit(r.review.Provenance(e).Commit)),
		imageColumn:    layout.Faint.Of(row.Digest.Short()[:min(len(row.Digest.Short()), columns[imageColumn].Width)]),
		ageColumn:      layout.Plain.Of(text.Age(r.review.Snapshot().Taken.Sub(row.Created))),
		sizeColumn:     layout.Plain.Of(text.Size(row.Size)),
		freesColumn:    frees,
		barColumn:      storageBar(columns[barColumn].Width, row.Frees, row.Stored, r.listed.largest),
		whyColumn:      layout.Plain.Of(strings.Replace(why, "; nothing uses it", "", 1)),
	}
}

func (r *reviewer) groupRow(id int, columns []layout.Column) layout.Line {
	parent := r.review.Group(r.listed.group)
	name, freed, stored, count := layout.Faint.Of(sharedName), parent.SharedFreed, parent.SharedStored, layout.Span{}
	if id != sharedRow {
		g := r.review.Group(prune.Group(id))
		name, freed, stored = layout.Plain.Of(g.Name).CutMiddle(columns[0].Width-2), g.Freed, g.Stored
		count = layout.Plain.Of(text.Number(g.Deleted) + " of " + text.Number(int(g.End-g.First)))
		if g.Deleted == 0 {
			count.Tone = layout.Faint
		}
		if g.Changed > 0 {
			name = layout.Caution.Of(name.Text + " *")
		}
	}
	share := fmt.Sprintf("%.0f%%", 100*float64(stored)/float64(max(1, parent.Stored)))
	return layout.Line{
		name, layout.Strong.Of(text.Size(stored)), layout.Faint.Of(share),
		storageBar(columns[3].Width, freed, stored, r.listed.largest), deletedSize(freed), count,
	}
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

func (r *reviewer) why(e prune.Entry) string {
	why := text.Why(r.review.BriefReasons(e))
	if n := r.review.Row(e).Platforms; n > 0 {
		why += "; " + text.Count(n, "platform")
	}
	return why
}

func (r *reviewer) Detail(id, _ int) []layout.Line {
	lead := layout.Gap(layout.Margin)
	switch {
	case id == sharedRow:
		return []layout.Line{{lead, layout.Strong.Of(sharedName)}, {lead, layout.Plain.Of("Layers that several of these rows hold. Each is deleted with its last holder.")}}
	case !r.listed.entries:
		return r.groupDetail(prune.Group(id))
	}
	row := r.review.Row(prune.Entry(id))
	facts := []string{row.Digest.Short(), text.Old(r.review.Snapshot().Taken.Sub(row.Created), row.Age), text.Size(row.Size)}
	if commit := r.review.Provenance(prune.Entry(id)).Commit; commit != "" {
		facts = append(facts, "commit "+text.Commit(commit))
	}
	return []layout.Line{
		{lead, layout.Strong.Of(content.RevisionName(row)), layout.Gap(layout.Gutter), layout.Plain.Of(strings.Join(facts, "  "))},
		{lead, layout.Plain.Of(text.Sentence(r.why(prune.Entry(id))))},
	}
}
