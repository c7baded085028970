package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
)

// bind makes a binding with its name and its sentence for the help screen.
func bind(name, help string, keys ...string) key.Binding {
	if keys == nil {
		keys = []string{name}
	}
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(name, help))
}

var (
	keyDown     = bind("j/k", "move; so do the arrows, pgup and pgdn", "j", "down")
	keyUp       = bind("", "", "k", "up")
	keyPageDown = bind("", "", "pgdown", "ctrl+f", "ctrl+d")
	keyPageUp   = bind("", "", "pgup", "ctrl+b", "ctrl+u")
	keyFirst    = bind("g/G", "go to the first or the last row", "g", "home")
	keyLast     = bind("", "", "G", "end")

	keyOpen     = bind("enter", "open the row, or explain its verdict", "enter", "right", "l")
	keyExplain  = bind("d", "explain the verdict")
	keyBack     = bind("esc", "close; in a list, clear the filter, then go up", "esc", "left", "h", "backspace")
	keyFilter   = bind("/", "filter by name, digest or reason; a leading ! inverts")
	keyShow     = bind("f", "show all, or only one sort of row")
	keySort     = bind("s", "sort another way")
	keyPrevious = bind("[ ]", "explain the previous or the next row", "[")
	keyNext     = bind("", "", "]")

	keyToggle  = bind("space", "keep or delete; on a group, keep all or follow the policy", " ")
	keyMarkAll = bind("D", "mark all that the list shows for deletion, but for what is locked")
	keyUndo    = bind("u", "undo the last change")
	keyReset   = bind("U", "drop all your changes")
	keyMore    = bind("+/-", "keep more or fewer revisions of each tag", "+", "=")
	keyFewer   = bind("", "", "-")
	keyPin     = bind("p", "pin the revision, so that later runs keep it too")

	keyKept     = bind("b", "see the kept bytes by reason")
	keyAudit    = bind("a", "see what the scheduled pruner will break, and what is broken")
	keyKinds    = bind("K", "see the kinds that were read, and skip an unreadable one")
	keySkip     = bind("S", "leave the kind unread, and accept the risk")
	keyWarnings = bind("W", "see the warnings")

	keyWrite   = bind("w", "write to a file, in the format of its extension")
	keyReload  = bind("r", "read again, and keep your changes")
	keyDelete  = bind("x", "see the whole plan; there, y carries it out")
	keyConfirm = bind("y", "carry the plan out")
	keyHelp    = bind("?", "show this help")
	keyQuit    = bind("q", "quit; ctrl-c also stops a deletion")
	keyStop    = bind("ctrl-c", "", "ctrl+c")
)

// action is what a key does in one view. One with a hint is shown on the last
// line while there is room, the first ones first.
type action struct {
	key.Binding
	hint string
	do   func()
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
