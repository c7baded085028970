package screen

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// explanation is the view of why the row under a list's cursor has its verdict.
type explanation struct {
	Page
	list *List
}

func (e *explanation) Caption() (title, note string, footer []layout.Line) {
	e.Title, e.Live = "", nil
	if id, ok := e.list.Current(); ok {
		e.Title, e.Live = e.list.Source.Explain(id)
	}
	return e.Title, "why", nil
}

func (e *explanation) Actions() []keys.Action {
	l := e.list
	step := func(by int) func() { return func() { l.table.Move(by, len(l.Rows)); e.top = 0 } }
	wholeReview := slices.DeleteFunc(l.Source.ListActions(), func(a keys.Action) bool { return !a.Is(keys.Delete, keys.Write, keys.Reload) })
	return slices.Concat(e.scrolling(), l.Source.RowActions(),
		[]keys.Action{keys.Previous.Does("previous/next", step(-1)), keys.Next.Does("", step(1)), l.App.Back()},
		wholeReview, []keys.Action{l.App.Help()})
}

// WriteVerdict opens an explanation with its verdict and one sentence.
func WriteVerdict(s *layout.Block, verdict layout.Span, sentence string) {
	s.BlankLine()
	s.Labelled(verdict.Tone.Of(strings.ToUpper(verdict.Text)), layout.Strong, sentence)
}

// WriteUsers draws each user with the path from its field to the image, but
// does not repeat the path of the user before.
func WriteUsers(s *layout.Block, title string, usages []model.Usage) {
	const most = 50 // a base image may have thousands, and this is drawn on every key
	if len(usages) > 0 {
		s.Heading(title)
	}
	for i, usage := range usages[:min(most, len(usages))] {
		s.Item(layout.Accent, text.User(usage))
		if i > 0 && usage.Reference == usages[i-1].Reference && slices.Equal(usage.Via, usages[i-1].Via) {
			WritePath(s, usage.Field, "", nil)
		} else {
			WritePath(s, usage.Field, usage.Reference, usage.Via)
		}
	}
	if len(usages) > most {
		s.Item(layout.Faint, "and "+text.Number(len(usages)-most)+" more, which w writes to a file")
	}
}

// WritePath draws the steps from a field to an image, except those that are empty.
func WritePath(s *layout.Block, field, reference string, via []string) {
	// The host says least, so it is cut first.
	reference = layout.Plain.Of(text.ShortDigests(reference)).CutMiddle(s.Width - layout.Inset - 7).Text
	steps := slices.DeleteFunc(append([]string{field, reference}, via...), func(step string) bool { return step == "" })
	for depth, step := range steps {
		s.Hanging(layout.Line{layout.Gap(layout.Inset + 3*min(depth, 4)), layout.Faint.Of("└─ ")}, layout.Plain, text.ShortDigests(step))
	}
}
