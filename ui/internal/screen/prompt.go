package screen

import (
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
	p.input = NewInput(value)
	p.input.CharLimit = 1024
	a.prompt = &p
}

// NewInput returns a line of text that takes keys.
func NewInput(value string) textinput.Model {
	input := textinput.New()
	input.Prompt = ""
	input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	input.SetValue(value)
	return input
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
