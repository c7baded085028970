package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
)

// bind makes a binding for some keys, or for the one that has its name.
func bind(name string, keys ...string) key.Binding {
	if keys == nil {
		keys = []string{name}
	}
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(name, ""))
}

var (
	keyDown     = bind("j/k", "j", "down")
	keyUp       = bind("k", "k", "up")
	keyPageDown = bind("pgdn", "pgdown", "ctrl+f", "ctrl+d")
	keyPageUp   = bind("pgup", "pgup", "ctrl+b", "ctrl+u")
	keyFirst    = bind("g", "g", "home")
	keyLast     = bind("G", "G", "end")

	keyOpen     = bind("enter", "enter", "right", "l")
	keyExplain  = bind("d")
	keyBack     = bind("esc", "esc", "left", "h", "backspace")
	keyFilter   = bind("/")
	keyShow     = bind("f")
	keySort     = bind("s")
	keyPrevious = bind("[ ]", "[")
	keyNext     = bind("]")

	keyToggle  = bind("space", " ")
	keyMarkAll = bind("D")
	keyKeepAll = bind("A")
	keyUndo    = bind("u")
	keyReset   = bind("U")
	keyMore    = bind("+/-", "+", "=")
	keyFewer   = bind("-")
	keyPin     = bind("p")

	keyKept     = bind("b")
	keyAudit    = bind("a")
	keyKinds    = bind("K")
	keySkip     = bind("S")
	keyWarnings = bind("W")

	keyWrite   = bind("w")
	keyReload  = bind("r")
	keyDelete  = bind("x")
	keyConfirm = bind("y")
	keyHelp    = bind("?")
	keyQuit    = bind("q")
	keyStop    = bind("ctrl-c", "ctrl+c")
)

// action is what a key does in one view. One with a hint is shown on the last
// line while there is room, the first ones first.
type action struct {
	key.Binding
	hint string
	do   func()
}

func (a action) is(bindings ...key.Binding) bool {
	return slices.ContainsFunc(bindings, func(b key.Binding) bool { return a.Help() == b.Help() })
}

// matching returns the action for a key.
func matching(actions []action, k keystroke) (action, bool) {
	i := slices.IndexFunc(actions, func(a action) bool { return key.Matches(k, a.Binding) })
	if i < 0 {
		return action{}, false
	}
	return actions[i], true
}

// movement gives the keys that move by some rows.
func movement(hint string, page int, move func(by int)) []action {
	const far = 1 << 30
	by := func(rows int) func() { return func() { move(rows) } }
	return []action{
		{keyDown, hint, by(1)}, {keyUp, "", by(-1)},
		{keyPageDown, "", by(page)}, {keyPageUp, "", by(-page)},
		{keyFirst, "", by(-far)}, {keyLast, "", by(far)},
	}
}

// hints lists the actions that fit the width. The last one always does.
func hints(width int, actions []action) line {
	var shown []line
	for _, a := range actions {
		if a.hint != "" {
			shown = append(shown, line{accent.of(a.Help().Key), plain.of(" " + a.hint + "  ")})
		}
	}
	if len(shown) == 0 {
		return nil
	}
	l, last := line{gap(margin)}, shown[len(shown)-1]
	for _, hint := range shown[:len(shown)-1] {
		if l.width()+hint.width()+last.width()-gutter > width {
			break
		}
		l = append(l, hint...)
	}
	return append(l, last[0], plain.of(last[1].text[:len(last[1].text)-gutter]))
}
