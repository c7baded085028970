package ui

import (
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

func TestOnlyADeliberateYDeletes(t *testing.T) {
	read := func(d *driver) { d.press("x"); d.wait(time.Second) }
	y := keyMsg("y")
	for name, c := range map[string]struct {
		do      func(*driver)
		deletes bool
	}{
		"after reading":        {func(d *driver) { read(d); d.send(y) }, true},
		"a second try":         {func(d *driver) { d.press("x y"); d.wait(readingTime); d.send(y) }, true},
		"in the list":          {func(d *driver) { d.press("y") }, false},
		"enter":                {func(d *driver) { read(d); d.press("enter Y space") }, false},
		"too soon":             {func(d *driver) { d.press("x"); d.wait(readingTime - time.Millisecond); d.send(y) }, false},
		"with the x":           {func(d *driver) { d.press("xy") }, false},
		"in a word":            {func(d *driver) { read(d); d.press("key") }, false},
		"twice at once":        {func(d *driver) { read(d); d.press("yy") }, false},
		"pasted":               {func(d *driver) { read(d); d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: y.Runes, Paste: true}) }, false},
		"with alt":             {func(d *driver) { read(d); d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: y.Runes, Alt: true}) }, false},
		"ending a plain paste": {func(d *driver) { read(d); d.send(keyMsg("enter")); d.send(y) }, false},
		"opening one":          {func(d *driver) { read(d); d.send(y); d.send(keyMsg("enter")) }, false},
		"after esc":            {func(d *driver) { read(d); d.press("esc y") }, false},
		"at a hidden summary":  {func(d *driver) { read(d); d.resize(30, 8); d.send(y) }, false},
		"in the file's name":   {func(d *driver) { read(d); d.app.ask(prompt{}, ""); d.send(y) }, false},
		"held down": {func(d *driver) {
			d.press("x")
			for range 60 {
				d.wait(33 * time.Millisecond)
				d.send(y)
			}
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			d, deleted := openLeftovers(t, nil)
			c.do(d)
			d.wait(time.Second)
			if got := *deleted != nil; got != c.deletes {
				t.Errorf("deleted is %v:\n%s", got, d.app.View())
			}
		})
	}
}

func TestReadOnlyShowsThePlanAndCannotDelete(t *testing.T) {
	d, deleted := openLeftovers(t, func(f *Findings[*upgrade]) { f.ReadOnly = "--offline is set" })
	d.sees("read-only")
	d.confirm()
	d.sees("read-only: --offline is set", "old-webhook")
	d.lacks("delete now")
	if *deleted != nil {
		t.Errorf("deleted %v", *deleted)
	}
}
