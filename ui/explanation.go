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
	wholeReview := slices.DeleteFunc(l.source.listActions(), func(a action) bool { return !a.is(keyDelete, keyWrite, keyReload) })
	return slices.Concat(e.scrolling(), l.source.rowActions(),
		[]action{{keyPrevious, "previous/next", step(-1)}, {keyNext, "", step(1)}, l.app.back()},
		wholeReview, []action{l.app.help()})
}

// writeAnswer opens an explanation with its verdict and one sentence.
func writeAnswer(s *sheet, verdict span, sentence string) {
	s.skip()
	s.hang(line{gap(margin), verdict.tone.of(strings.ToUpper(verdict.text)), gap(gutter)}, strong, sentence)
}

// writeUsers draws each user with the path from its field to the image, but
// does not repeat the path of the user before.
func writeUsers(s *sheet, title string, usages []model.Usage) {
	const most = 50 // a base image may have thousands, and this is drawn on every key
	if len(usages) > 0 {
		s.heading(title)
	}
	for i, usage := range usages[:min(most, len(usages))] {
		steps := []string{usage.Field}
		if i == 0 || usage.Reference != usages[i-1].Reference || !slices.Equal(usage.Via, usages[i-1].Via) {
			// The host is the least telling part, and the first to give way.
			steps = append(append(steps, plain.of(shortDigests(usage.Reference)).keepEnd(s.width-inset-7).text), usage.Via...)
		}
		s.item(accent, text.User(usage))
		for depth, step := range slices.DeleteFunc(steps, func(step string) bool { return step == "" }) {
			s.hang(line{gap(inset + 3*min(depth, 4)), faint.of("└─ ")}, plain, shortDigests(step))
		}
	}
	if len(usages) > most {
		s.item(faint, "and "+text.Number(len(usages)-most)+" more, which w writes to a file")
	}
}

var wholeDigest = regexp.MustCompile(`(sha\d{3}:[0-9a-f]{12})[0-9a-f]{52,}`)

func shortDigests(s string) string { return wholeDigest.ReplaceAllString(s, "$1…") }
