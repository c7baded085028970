package ui

import (
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// typingGap is less than any person leaves between two keys, and more than a
// paste or a key that is held down does.
const typingGap = 50 * time.Millisecond

// keystroke is one key.
type keystroke struct {
	tea.KeyMsg
	// bunched is set when it came with other keys, or before its screen did.
	bunched bool
}

// keyboard is what the app remembers of keys.
type keyboard struct {
	current  keystroke
	lastAt   time.Time
	received int
	waiting  []keystroke
	// quitAsked is set by a q that met unsaved changes, until the next key.
	quitAsked bool
}

func (a *app) receive(msg tea.KeyMsg) {
	now, keys := a.clock.now(), split(msg)
	bunched := len(keys) > 1 || now.Sub(a.lastAt) < typingGap
	a.lastAt = now
	a.received++
	for _, one := range keys {
		switch k := (keystroke{one, bunched}); {
		case key.Matches(k, keyStop):
			a.interrupt()
		case a.busy > 0 && (len(a.waiting) > 0 || !a.answersAtOnce(k)):
			a.waiting = append(a.waiting, keystroke{one, true})
		default:
			a.press(k)
		}
	}
}

// split parts the keys that bubbletea joins when they arrive together: several
// letters, or an escape and a key.
func split(msg tea.KeyMsg) (keys []tea.KeyMsg) {
	if msg.Alt {
		keys, msg.Alt = append(keys, tea.KeyMsg{Type: tea.KeyEsc}), false
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		return append(keys, msg)
	}
	for _, r := range msg.Runes {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return keys
}

func (a *app) answersAtOnce(k keystroke) bool {
	if a.prompt != nil {
		return k.Type != tea.KeyEnter
	}
	_, moves := matching(movement("", 0, nil), k)
	return moves && !k.bunched
}

// replay presses the keys that waited for work to end.
func (a *app) replay() {
	for a.busy == 0 && len(a.waiting) > 0 {
		k := a.waiting[0]
		a.waiting = a.waiting[1:]
		a.press(k)
	}
}

func (a *app) press(k keystroke) {
	a.current, a.notice = k, notice{}
	quits := key.Matches(k, keyQuit)
	a.quitAsked = a.quitAsked && quits
	switch {
	case a.tooSmall() && !quits:
	case a.prompt != nil:
		a.prompt.press(a, k)
	case k.Paste:
		a.warn("Pasted text is not taken as keys.")
	case quits:
		a.quit()
	default:
		if action, ok := matching(a.top().actions(), k); ok {
			action.do()
		}
	}
}

func (a *app) quit() {
	switch {
	case a.running() != nil:
		a.warn("A deletion is running. Press ctrl-c to stop it.")
	case a.unsaved && !a.quitAsked:
		a.quitAsked = true
		a.warn("Your changes are not saved. Press q again to quit, or w to write them to a file.")
	default:
		a.exit()
	}
}

func (a *app) interrupt() {
	a.waiting = nil
	switch r := a.running(); {
	case r != nil:
		r.stop()
	case a.prompt != nil:
		a.prompt.press(a, keystroke{KeyMsg: tea.KeyMsg{Type: tea.KeyEsc}})
	default:
		a.interrupted = true
		a.exit()
	}
}
