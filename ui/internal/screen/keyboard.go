package screen

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/ui/internal/keys"
)

// TypingGap is less than any person leaves between two keys, and more than a
// paste or a key that is held down does.
const TypingGap = 50 * time.Millisecond

// keystroke is one press of a key.
type keystroke struct {
	tea.KeyMsg
	// inBurst is set when it came with other keys, or before its screen did.
	inBurst bool
}

// keyboard is what the app remembers of keys.
type keyboard struct {
	current  keystroke
	lastAt   time.Time
	received int
	waiting  []keystroke
	// quitAsked is set when q is pressed with unsaved changes, until the next key.
	quitAsked bool
}

func (a *App) receive(msg tea.KeyMsg) {
	now, pressed := a.Clock.Now(), split(msg)
	inBurst := len(pressed) > 1 || now.Sub(a.lastAt) < TypingGap
	a.lastAt = now
	a.received++
	for _, one := range pressed {
		switch k := (keystroke{one, inBurst}); {
		case keys.Stop.Matches(one):
			a.interrupt()
		case keys.Suspend.Matches(one):
			a.suspend()
		case a.busy > 0 && (len(a.waiting) > 0 || !a.answersAtOnce(k)):
			a.waiting = append(a.waiting, keystroke{one, true})
		default:
			a.press(k)
		}
	}
}

// split separates the keys that bubbletea joins when they arrive together: several
// letters, or an escape and a key.
func split(msg tea.KeyMsg) (pressed []tea.KeyMsg) {
	if msg.Alt {
		pressed, msg.Alt = append(pressed, tea.KeyMsg{Type: tea.KeyEsc}), false
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		return append(pressed, msg)
	}
	for _, r := range msg.Runes {
		pressed = append(pressed, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return pressed
}

func (a *App) answersAtOnce(k keystroke) bool {
	if a.prompt != nil {
		return k.Type != tea.KeyEnter
	}
	_, moves := keys.Find(keys.Movement("", 0, nil), k.KeyMsg)
	return moves && !k.inBurst
}

// resume does what waited for work to end: the deferred update, and then the keys.
func (a *App) resume() {
	for a.busy == 0 {
		switch {
		case a.deferred != nil && a.atRest():
			update := a.deferred
			a.deferred = nil
			update()
		case len(a.waiting) > 0:
			k := a.waiting[0]
			a.waiting = a.waiting[1:]
			a.press(k)
		default:
			return
		}
	}
}

func (a *App) press(k keystroke) {
	a.current, a.notice = k, notice{}
	quits := keys.Quit.Matches(k.KeyMsg)
	a.quitAsked = a.quitAsked && quits
	switch {
	case a.tooSmall() && !quits:
	case a.prompt != nil:
		a.prompt.press(a, k)
	case a.typed(k):
	case k.Paste:
		a.Warn("Pasted text is not taken as keys.")
	case quits && a.showsPage() && !a.tooSmall():
		a.Pop()
	case quits:
		a.quit()
	default:
		if action, ok := keys.Find(a.actions(), k.KeyMsg); ok && (!action.Writes() || a.requireCaughtUp()) {
			action.Do()
		}
	}
}

func (a *App) typed(k keystroke) bool {
	view, ok := a.top().(Typist)
	return ok && view.Type(k.KeyMsg)
}

// actions are the keys that work now. The view's own come first, and win.
func (a *App) actions() []keys.Action { return slices.Concat(a.top().Actions(), a.tabActions()) }

// showsPage reports whether something lies on a list or a tab that q closes.
func (a *App) showsPage() bool {
	return len(a.views) > 1+min(1, int(a.tab)) && !blocksTabs(a.top())
}

// suspend refuses during a deletion, whose lock would expire.
func (a *App) suspend() {
	if a.running() != nil {
		a.Warn("A deletion is running. Press ctrl-c to stop it.")
		return
	}
	a.commands = append(a.commands, tea.Suspend)
}

func (a *App) quit() {
	switch {
	case a.running() != nil:
		a.Warn("A deletion is running. Press ctrl-c to stop it.")
	case a.Unsaved && !a.quitAsked:
		a.quitAsked = true
		a.Warn("Your changes are not saved. Press q again to quit, or w to write them to a file.")
	default:
		a.exit()
	}
}

func (a *App) interrupt() {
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
