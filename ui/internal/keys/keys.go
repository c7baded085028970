// Package keys holds every key of the screen, with its hint and its help.
package keys

import (
	"slices"
	"strconv"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// Key is one or more keys of the keyboard that mean the same.
type Key struct {
	binding key.Binding
	writes  bool
}

// New makes a key for one view, with the line that help shows for it. Without
// keys, it is the key that has its name.
func New(name, help string, keys ...string) Key {
	k := bind(name, keys...)
	k.binding.SetHelp(name, help)
	return k
}

// Digit is the key of a tab.
func Digit(n int) Key { return bind(strconv.Itoa(n)) }

// bind makes a Key of some keys, or of the one that has its name.
func bind(name string, keys ...string) Key {
	if keys == nil {
		keys = []string{name}
	}
	return Key{binding: key.NewBinding(key.WithKeys(keys...), key.WithHelp(name, ""))}
}

// Writing marks a key that leads to a change in the cluster, a file or the session.
// A review from the cache refuses it.
func (k Key) Writing() Key {
	k.writes = true
	return k
}

func (k Key) Name() string                { return k.binding.Help().Key }
func (k Key) Matches(msg tea.KeyMsg) bool { return key.Matches(msg, k.binding) }

var (
	Down     = bind("j/k", "j", "down")
	Up       = bind("k", "k", "up")
	PageDown = bind("pgdn", "pgdown", "ctrl+f", "ctrl+d")
	PageUp   = bind("pgup", "pgup", "ctrl+b", "ctrl+u")
	First    = bind("g", "g", "home")
	Last     = bind("G", "G", "end")

	Open     = bind("enter", "enter", "right", "l")
	Explain  = bind("d")
	Back     = bind("esc", "esc", "left", "h", "backspace")
	Filter   = bind("/")
	Show     = bind("f")
	Sort     = bind("s")
	Reverse  = bind("S")
	Copy     = bind("c")
	YAML     = bind("Y")
	Contexts = bind("C")
	Previous = bind("[ ]", "[")
	Next     = bind("]")

	NextTab     = bind("tab")
	PreviousTab = bind("shift+tab")

	Toggle  = bind("space", " ")
	Range   = bind("v")
	MarkAll = bind("D")
	KeepAll = bind("A")
	Undo    = bind("u")
	Reset   = bind("U")
	More    = bind("+/-", "+", "=")
	Fewer   = bind("-")
	Pin     = bind("p").Writing()

	Kept     = bind("b")
	Audit    = bind("a")
	Kinds    = bind("K")
	Skip     = bind("S").Writing()
	Warnings = bind("W")

	Write   = bind("w").Writing()
	Reload  = bind("r")
	Delete  = bind("x").Writing()
	Confirm = bind("y")
	Help    = bind("?")
	Quit    = bind("q")
	Suspend = bind("ctrl-z", "ctrl+z")
	Stop    = bind("ctrl-c", "ctrl+c")
)

// Action is what a key does in one view. One with a hint is shown on the last
// line while there is room, the first ones first.
type Action struct {
	key  Key
	hint string
	Do   func()
}

func (k Key) Does(hint string, do func()) Action { return Action{k, hint, do} }

func (a Action) Writes() bool { return a.key.writes }

func (a Action) Is(keys ...Key) bool {
	return slices.ContainsFunc(keys, func(k Key) bool { return k.Name() == a.key.Name() })
}

// Find returns the action for a key.
func Find(actions []Action, msg tea.KeyMsg) (Action, bool) {
	i := slices.IndexFunc(actions, func(a Action) bool { return a.key.Matches(msg) })
	if i < 0 {
		return Action{}, false
	}
	return actions[i], true
}

// Movement gives the keys that move by some rows.
func Movement(hint string, page int, move func(by int)) []Action {
	const far = 1 << 30
	by := func(rows int) func() { return func() { move(rows) } }
	return []Action{
		Down.Does(hint, by(1)), Up.Does("", by(-1)),
		PageDown.Does("", by(page)), PageUp.Does("", by(-page)),
		First.Does("", by(-far)), Last.Does("", by(far)),
	}
}
