package ui

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const (
	sharedName = "(shared)"
	sizeWidth  = len("1023.9 GiB")
)

func (r *imageReview) path(g prune.Group) string {
	group := r.review.Group(g)
	if g == prune.Cluster {
		return group.Name
	}
	return r.path(group.Parent) + " > " + group.Name
}

func (r *imageReview) place() (title, note string) {
	l := &r.listed
	if note = "by " + l.sortedBy; l.filter != "" {
		return narrowed(r.path(prune.Cluster), l.filter, l.subset.String()), note
	}
	if l.group != prune.Cluster {
		note = "frees " + text.Size(r.review.Group(l.group).Freed) + ", " + note
	}
	return narrowed(r.path(l.group), "", l.subset.String()), note
}

func (r *imageReview) empty() string {
	if r.review.Len() > 0 {
		return noSuchRow
	}
	return "This cluster has no images, so there is nothing to prune."
}

func (r *imageReview) columns(width int) []column {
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
		return []column{
			{title: name, width: nameWidth}, {"FREES", sizeWidth, true},
			{title: "█ GOES ░ STAYS", width: from(80, min(50, max(14, width-nameWidth-48)))},
			{"STORED", sizeWidth, true}, {title: "TO DELETE"},
		}
	}
	name, digest, age := column{title: "TAG", width: min(max(l.nameWidth, 3), width/4)}, from(76, 8)+from(100, 4), 4
	if l.filter != "" {
		name, digest, age = column{title: "STREAM:TAG", width: min(max(l.nameWidth, 10), width/3)}, from(100, 12), from(100, 4)
	}
	return []column{
		{title: "ACTION", width: 9}, name, {"#", len(strconv.Itoa(l.deepest)), true}, {title: "IMAGE", width: digest}, {"AGE", age, true},
		{"SIZE", from(120, 8), true}, {"FREES", 8, true}, {title: "█ GOES", width: from(120, 10)}, {title: "WHY"},
	}
}

// storageBar draws what a row stores against the largest row, as ncdu does,
// with the part that goes filled in.
func (r *imageReview) storageBar(width int, freed, stored int64) span {
	if width == 0 {
		return span{}
	}
	return accent.of(bar(cells(width, stored, r.listed.largest), freed, stored))
}

func (r *imageReview) row(id int) line {
	columns := r.columns(r.app.width)
	if !r.listed.entries {
		return r.groupRow(id, columns)
	}
	if id == sharedRow {
		g := r.review.Group(r.listed.group)
		return line{
			{}, faint.of(sharedName), {}, {}, {}, plain.of(text.Size(g.SharedStored)), plain.of(text.Size(g.SharedFreed)),
			r.storageBar(columns[7].width, g.SharedFreed, g.SharedStored), faint.of("layers of several rows"),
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
	// The verdict beside it has said as much, and the column is narrow.
	why := strings.TrimPrefix(strings.TrimPrefix(r.why(prune.Entry(id)), "used by "), "mentioned ")
	return line{
		verdictOf(row), plain.of(name).keepEnd(columns[1].width), plain.of(position),
		faint.of(row.Digest.Short()[:min(len(row.Digest.Short()), columns[3].width)]),
		plain.of(r.age(row)), plain.of(text.Size(row.Size)), plain.of(frees),
		r.storageBar(columns[7].width, row.Frees, row.Stored), plain.of(why),
	}
}

func (r *imageReview) groupRow(id int, columns []column) line {
	g := r.review.Group(r.listed.group)
	name, freed, stored, count := faint.of(sharedName), g.SharedFreed, g.SharedStored, span{}
	if id != sharedRow {
		g = r.review.Group(prune.Group(id))
		name, freed, stored = plain.of(g.Name).keepEnd(columns[0].width-2), g.Freed, g.Stored
		count = plain.of(text.Number(g.Deleted) + " of " + text.Number(int(g.End-g.First)))
		if g.Changed > 0 {
			name = caution.of(name.text + " *")
		}
	}
	frees := strong.of(text.Size(freed))
	if freed == 0 {
		frees.tone = faint
	}
	return line{name, frees, r.storageBar(columns[2].width, freed, stored), plain.of(text.Size(stored)), count}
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

func verdictOf(row prune.Row) span {
	tones := [...]tone{model.VerdictInUse: good, model.VerdictPinned: good, model.VerdictMentioned: accent, model.VerdictDelete: danger}
	verdict := tones[row.Verdict].of(row.Verdict.String())
	if row.Toggled {
		verdict.text += " *"
	}
	return verdict
}

func (r *imageReview) age(row prune.Row) string {
	return text.Age(r.review.Snapshot().Taken.Sub(row.Created))
}

func (r *imageReview) why(e prune.Entry) string {
	why := text.Why(r.review.Reasons(e))
	if n := r.review.Row(e).Platforms; n > 0 {
		why += "; " + text.Count(n, "platform")
	}
	return why
}

func revisionName(row prune.Row) string {
	return text.Revision(row.Stream, row.Tag, row.Position, row.Digest)
}

func (r *imageReview) detail(id int) []line {
	lead := gap(margin)
	switch {
	case id == sharedRow:
		return []line{{lead, strong.of(sharedName)}, {lead, plain.of("Layers that several of these rows hold. Each goes with its last holder.")}}
	case !r.listed.entries:
		g := r.review.Group(prune.Group(id))
		return []line{{lead, strong.of(g.Name)}, {lead, plain.of(describeGroup(g))}}
	}
	row := r.review.Row(prune.Entry(id))
	facts := []string{row.Digest.Short(), r.age(row) + " old", text.Size(row.Size)}
	if r.app.width >= 140 {
		facts[0], facts[1] = row.Digest.String(), pushed(row)
	}
	return []line{
		{lead, strong.of(revisionName(row)), gap(gutter), plain.of(strings.Join(facts, "  "))},
		{lead, plain.of(sentence(r.why(prune.Entry(id))))},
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

// sentence makes a sentence of a phrase that starts with one of our words.
func sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	if first := phrase[0]; 'a' <= first && first <= 'z' && !strings.Contains(strings.Fields(phrase)[0], "/") {
		phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return phrase + "."
}
