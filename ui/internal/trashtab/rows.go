package trashtab

import (
	"cmp"
	"fmt"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (t *tab) Title() (title, note string) {
	return screen.FilteredTitle("trash", t.list.Filter, string(t.view())), "by " + orders[t.list.Order%len(orders)].name
}

func (t *tab) WriteAlerts(s *layout.Block) {
	if len(t.list.Rows) > 0 {
		s.Paragraph(layout.Strong, t.total)
	}
}

func (t *tab) Empty() string {
	if len(t.items) > 0 {
		return screen.NoSuchRow
	}
	return "The trash is empty. Press x and then t to move what the plan deletes here, from where it can be restored for a week."
}

func (t *tab) Columns(width int) []layout.Column {
	return []layout.Column{
		{Title: "OLD NAME", Width: width * 2 / 5}, layout.RightColumn("FREES", layout.SizeWidth), {Title: "EXPIRES", Width: len("expired")}, {Title: "WHY"},
	}
}

func (t *tab) Row(id int, columns []layout.Column) layout.Line {
	item := t.items[id]
	return layout.Line{
		layout.Plain.Of(text.TrashedName(item)).CutMiddle(columns[0].Width),
		layout.Plain.Of(text.Size(item.Frees)), t.timeLeft(item), layout.Faint.Of(text.TrashWhy(item)),
	}
}

func (t *tab) timeLeft(item model.Trashed) layout.Span {
	switch now := t.host.Review().Snapshot().Taken; {
	case item.Status == model.TrashNeeded:
		return layout.Caution.Of("needed")
	case item.Status == model.TrashGone, item.ExpiredAt(now):
		return layout.Danger.Of(text.TrashUntil(item, now))
	default:
		return layout.Plain.Of("in " + text.Age(item.Until.Sub(now)))
	}
}

func (t *tab) story(item model.Trashed) string {
	ago := text.Age(t.host.Review().Snapshot().Taken.Sub(item.Trashed))
	return fmt.Sprintf("Trashed %s ago by %s: %s", ago, cmp.Or(item.User, "someone"), item.Reason)
}

func (t *tab) Detail(id, _ int) []layout.Line {
	item, lead := t.items[id], layout.Gap(layout.Margin)
	return []layout.Line{{lead, layout.Strong.Of(text.TrashedName(item) + "@" + item.Digest.Short())}, {lead, layout.Plain.Of(t.story(item))}}
}

func (t *tab) Explain(id int) (title string, write func(*layout.Block)) {
	item, now := t.items[id], t.host.Review().Snapshot().Taken
	return text.TrashedName(item), func(s *layout.Block) {
		s.BlankLine()
		switch {
		case item.Status == model.TrashNeeded:
			s.Labelled(layout.Caution.Of("NEEDED"), layout.Strong, text.Reason(item.Need))
			s.Paragraph(layout.Plain, "It cannot be pulled from its stream, and never expires.")
		case item.Status == model.TrashGone, item.Deleting:
			s.Labelled(layout.Danger.Of("GONE"), layout.Strong, text.TrashWhy(item))
		case item.ExpiredAt(now):
			s.Labelled(layout.Danger.Of("EXPIRED"), layout.Strong, "the next confirmed run deletes it")
		default:
			s.Labelled(layout.Good.Of("IN THE TRASH"), layout.Strong, "until "+text.TrashUntil(item, now))
		}
		s.BlankLine()
		s.Paragraph(layout.Plain, t.story(item))
		s.BlankLine()
		fact := func(name, value string) layout.Line {
			return layout.Line{layout.Faint.Of(name), layout.Plain.Of(value)}
		}
		facts := []layout.Line{fact("Image", item.Digest.Short()), fact("Size", text.Size(item.Size)), fact("Frees", text.Size(item.Frees))}
		if item.Before != nil {
			facts = append(facts, fact("Was", fmt.Sprintf("revision %d of %d", item.Position+1, len(item.Before.Revisions))))
		}
		s.Grid("ll", facts)
		if item.Before != nil && !item.Deleting && item.Status != model.TrashGone {
			s.BlankLine()
			s.Paragraph(layout.Plain, "R puts it back, and so does:")
			s.Command(t.host.AdaptCommand("prune-review trash restore --confirm " + text.ShellWord(reference(item))))
		}
	}
}

// reference names an item as trash restore takes it.
func reference(item model.Trashed) string {
	if item.Digest.IsZero() {
		return item.OldName()
	}
	return item.OldName() + "@" + item.Digest.Short()
}
