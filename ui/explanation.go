package ui

import (
	"regexp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// explanation is the view of why the row under a list's cursor has its verdict.
type explanation struct {
	page
	list *list
}

func (e *explanation) caption() (title, note string, footer []line) {
	e.title, e.live = "", nil
	if id, ok := e.list.current(); ok {
		e.title, e.live = e.list.source.explain(id)
	}
	return e.title, "why", nil
}

func (e *explanation) actions() []action {
	l := e.list
	step := func(by int) func() { return func() { l.move(by, len(l.rows)); e.top = 0 } }
	return slices.Concat(e.scrolling(), l.source.rowActions(), []action{
		{keyPrevious, "previous/next", step(-1)}, {keyNext, "", step(1)}, l.app.back(), l.app.help(),
	})
}

// writeAnswer opens an explanation with its verdict and one sentence.
func writeAnswer(s *sheet, verdict span, sentence string) {
	s.skip()
	s.hang(line{gap(margin), verdict.tone.of(strings.ToUpper(verdict.text)), gap(gutter)}, strong, sentence)
}

// writeUsers draws each user with the path from its field to the image.
func writeUsers(s *sheet, title string, usages []model.Usage) {
	const most = 50 // a base image may have thousands, and this is drawn on every key
	if len(usages) > 0 {
		s.heading(title)
	}
	for _, usage := range usages[:min(most, len(usages))] {
		s.item(accent, text.User(usage))
		depth := 0
		for _, step := range append([]string{usage.Field, usage.Reference}, usage.Via...) {
			if step != "" {
				s.hang(line{gap(inset + 3*min(depth, 4)), faint.of("└─ ")}, plain, shortDigests(step))
				depth++
			}
		}
	}
	if len(usages) > most {
		s.item(faint, "and "+text.Number(len(usages)-most)+" more, which w writes to a file")
	}
}

var wholeDigest = regexp.MustCompile(`(sha\d{3}:[0-9a-f]{12})[0-9a-f]{52,}`)

func shortDigests(s string) string { return wholeDigest.ReplaceAllString(s, "$1…") }
