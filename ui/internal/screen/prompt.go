package screen

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Prompt reads a line of text in place of the line of keys.
type Prompt struct {
	Label, Help string
	// Accept gets the text on enter. Edited gets it after each change, and
	// Cancelled is called on esc; those two may be nil.
	Accept, edited func(string)
	cancelled      func()
	// history holds earlier texts, and recalled counts back from its end.
	history  []string
	recalled int
	input    textinput.Model
}

func (a *App) Ask(p Prompt, value string) {
	p.input = textinput.New()
	p.input.Prompt, p.input.CharLimit = "", 1024
	p.input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program
	p.input.Cursor.SetMode(cursor.CursorStatic)
	p.input.Focus()
	p.input.SetValue(value)
	a.prompt = &p
}

func (p *Prompt) press(a *App, k keystroke) {
	before := p.input.Value()
	if k.Type == tea.KeyEnter {
		a.prompt = nil
		p.Accept(strings.TrimSpace(before))
		return
	}
	if k.Type == tea.KeyEsc {
		a.prompt = nil
		if p.cancelled != nil {
			p.cancelled()
		}
		return
	}
	k.Runes = []rune(text.Safe(string(k.Runes)))
	if by, recalls := map[tea.KeyType]int{tea.KeyUp: 1, tea.KeyDown: -1}[k.Type]; recalls {
		p.recall(by)
	} else {
		p.input, _ = p.input.Update(k.KeyMsg)
	}
	if p.edited != nil && p.input.Value() != before {
		p.edited(p.input.Value())
	}
}

func (p *Prompt) recall(by int) {
	next := p.recalled + by
	if next < 0 || next > len(p.history) {
		return
	}
	p.recalled = next
	p.input.SetValue("")
	if next > 0 {
		p.input.SetValue(p.history[len(p.history)-next])
	}
}

func (p *Prompt) render(width int) string {
	label := layout.Line{layout.Gap(layout.Margin), layout.Accent.Of(p.Label), layout.Gap(1)}
	p.input.Width = width - label.Width() - 2
	p.input.SetCursor(p.input.Position()) // scrolls the text to fit the width
	return label.Render() + p.input.View()
}

// AskToWrite asks for a path, and writes there. To replace a file takes a
// second enter. prepare runs once the path is known, and write in the background.
func (a *App) AskToWrite(what, path string, prepare func() (write func(path string) error)) {
	p := Prompt{Label: "Write to:", Help: "The extension sets the format of the " + what + ": .json, .yaml, .csv, .md or .html."}
	replace := ""
	p.Accept = func(typed string) {
		path := ExpandHome(typed)
		if _, err := os.Stat(path); typed != "" && typed != replace && !errors.Is(err, fs.ErrNotExist) {
			replace = typed
			a.Ask(p, typed)
			a.Warn("%s exists. Press enter again to replace it.", typed)
		} else if typed != "" {
			write := prepare()
			a.Await(a.Uninterrupted(func() Update {
				if err := write(path); err != nil {
					return func() { a.Ask(p, typed); a.Warn("Not written: %v", err) }
				}
				return func() { a.Unsaved = false; a.Tell("Wrote the %s to %s.", what, typed) }
			}))
		}
	}
	a.Ask(p, path)
}

// ExpandHome does for a leading ~ what a shell would have done.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
