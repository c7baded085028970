package ui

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
)

// prompt reads a line of text in place of the line of keys.
type prompt struct {
	label, help string
	// accept gets the text on enter. edited gets it after each change, and
	// cancelled is called on esc; those two may be nil.
	accept, edited func(string)
	cancelled      func()
	input          textinput.Model
}

func (a *app) ask(p prompt, value string) {
	p.input = textinput.New()
	p.input.Prompt, p.input.CharLimit = "", 1024
	p.input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program
	p.input.Cursor.SetMode(cursor.CursorStatic)
	p.input.Focus()
	p.input.SetValue(value)
	a.prompt = &p
}

func (p *prompt) press(a *app, k keystroke) {
	before := p.input.Value()
	if k.Type == tea.KeyEnter {
		a.prompt = nil
		p.accept(strings.TrimSpace(before))
		return
	}
	if k.Type == tea.KeyEsc {
		if a.prompt = nil; p.cancelled != nil {
			p.cancelled()
		}
		return
	}
	k.Runes = []rune(text.Safe(string(k.Runes)))
	if p.input, _ = p.input.Update(k.KeyMsg); p.edited != nil && p.input.Value() != before {
		p.edited(p.input.Value())
	}
}

func (p *prompt) render(width int) string {
	label := line{gap(margin), accent.of(p.label), gap(1)}
	p.input.Width = width - label.width() - 2
	p.input.SetCursor(p.input.Position()) // scrolls the text to fit the width
	return label.render() + p.input.View()
}

// askToWrite asks for a path, and writes there. To replace a file takes a
// second enter. prepare runs once the path is known, and write in the background.
func (a *app) askToWrite(what, path string, prepare func() (write func(path string) error)) {
	p := prompt{label: "Write to:", help: "The extension sets the format of the " + what + ": .json, .yaml, .csv, .md or .html."}
	replace := ""
	p.accept = func(typed string) {
		path := expandHome(typed)
		if _, err := os.Stat(path); typed != "" && typed != replace && !errors.Is(err, fs.ErrNotExist) {
			replace = typed
			a.ask(p, typed)
			a.warn("%s exists. Press enter again to replace it.", typed)
		} else if typed != "" {
			write := prepare()
			a.await(a.finish(func() update {
				if err := write(path); err != nil {
					return func() { a.ask(p, typed); a.warn("Not written: %v", err) }
				}
				return func() { a.unsaved = false; a.tell("Wrote the %s to %s.", what, typed) }
			}))
		}
	}
	a.ask(p, path)
}

// expandHome does for a leading ~ what a shell would have done.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
