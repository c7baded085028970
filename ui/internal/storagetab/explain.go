package storagetab

import (
	"strings"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (t *tab) Title() (title, note string) {
	shown := ""
	if kind := t.shownKind(); kind != "" {
		shown = kind + "s"
	}
	note = "deletes " + text.Count(t.deleting, "orphan") + ", " + text.Size(t.deletingBytes)
	if t.oldestFirst() {
		note += "; oldest first"
	}
	return screen.FilteredTitle("Storage "+t.choice.Comparison.Listing.Source.String(), t.list.Filter, shown), note
}

// WriteAlerts draws how the whole is divided.
func (t *tab) WriteAlerts(s *layout.Block) {
	total := t.split.Total()
	tones := []layout.Tone{layout.Faint, layout.Danger, layout.Accent, layout.Danger, layout.Faint}
	var rows []layout.Line
	for i, part := range t.split.Parts() {
		rows = append(rows, layout.Line{
			layout.Plain.Of(part.Name), layout.Strong.Of(text.Size(part.Bytes)),
			tones[i].Of(strings.Repeat("█", layout.BarCells(max(4, min(20, s.Width-56)), part.Bytes, total))), layout.Faint.Of(part.Meaning),
		})
	}
	s.Grid("lrll", append(rows, layout.Line{layout.Strong.Of("stored"), layout.Strong.Of(text.Size(total)), {}, {}}))
	for _, warning := range t.choice.Comparison.Warnings() {
		s.Alert(layout.Caution, warning)
	}
	s.BlankLine()
}

func (t *tab) Empty() string {
	if t.shownKind() != "" {
		return screen.NoSuchRow
	}
	return "Every stored blob belongs to an image, and every pushed image is whole."
}

func (t *tab) Detail(id, _ int) []layout.Line {
	r := t.row(id)
	return []layout.Line{{layout.Gap(layout.Margin), layout.Faint.Of(r.name())}, {layout.Gap(layout.Margin), layout.Plain.Of(t.why(r))}}
}

func (t *tab) why(r row) string {
	c := t.choice.Comparison
	switch {
	case r.damage != nil:
		return text.Sentence("it " + r.damage.Loss() + ", so it cannot be pulled")
	case r.upload != nil:
		return text.Sentence(c.WhyUpload(r.upload))
	case c.Old(r.orphan) && !t.choice.Deletes(r.orphan):
		return "Kept by you, though no image records it."
	}
	return text.Sentence(c.WhyOrphan(r.orphan))
}

func (t *tab) Explain(id int) (title string, write func(*layout.Block)) {
	r := t.row(id)
	return r.kind() + " " + text.ShortDigests(r.name()), func(s *layout.Block) {
		screen.WriteVerdict(s, t.verdict(r), t.why(r))
		switch {
		case r.damage != nil:
			t.writeDamage(s, r.damage)
		case r.orphan != nil:
			s.BlankLine()
			s.Paragraph(layout.Plain, "Pushes that stopped or were refused, and prunes that failed, leave such blobs. One can be deleted once no push has uploaded or mounted it for "+
				model.Duration(t.choice.Comparison.MinAge).String()+".")
			s.Heading("File")
			s.Item(layout.Plain, storage.BlobPath(r.orphan.Digest))
		}
	}
}

func (t *tab) writeDamage(s *layout.Block, damage *storage.Damage) {
	s.Heading("How to fix it")
	s.Item(layout.Plain, text.Sentence(damage.Repair()))
	screen.WriteUsers(s, "These would fail at their next pull", damage.Workloads)
	if tags := damage.Tags(); len(tags) > 0 {
		s.Heading("Listed as")
		s.Item(layout.Plain, text.Some(tags, 10))
	}
}
