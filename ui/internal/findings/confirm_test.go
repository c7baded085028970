package findings

import (
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

func TestOnlyADeliberateYDeletes(t *testing.T) {
	read := func(d *screentest.Driver) { d.Press("x"); d.Wait(time.Second) }
	y := screentest.KeyMsg("y")
	for name, c := range map[string]struct {
		do      func(*screentest.Driver)
		deletes bool
	}{
		"after reading": {func(d *screentest.Driver) { read(d); d.Send(y) }, true},
		"a second try":  {func(d *screentest.Driver) { d.Press("x y"); d.Wait(screen.ReadingTime); d.Send(y) }, true},
		"in the list":   {func(d *screentest.Driver) { d.Press("y") }, false},
		"enter":         {func(d *screentest.Driver) { read(d); d.Press("enter Y space") }, false},
		"too soon":      {func(d *screentest.Driver) { d.Press("x"); d.Wait(screen.ReadingTime - time.Millisecond); d.Send(y) }, false},
		"with the x":    {func(d *screentest.Driver) { d.Press("xy") }, false},
		"in a word":     {func(d *screentest.Driver) { read(d); d.Press("key") }, false},
		"twice at once": {func(d *screentest.Driver) { read(d); d.Press("yy") }, false},
		"pasted": {func(d *screentest.Driver) {
			read(d)
			d.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: y.Runes, Paste: true})
		}, false},
		"with alt":             {func(d *screentest.Driver) { read(d); d.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: y.Runes, Alt: true}) }, false},
		"ending a plain paste": {func(d *screentest.Driver) { read(d); d.Send(screentest.KeyMsg("enter")); d.Send(y) }, false},
		"opening one":          {func(d *screentest.Driver) { read(d); d.Send(y); d.Send(screentest.KeyMsg("enter")) }, false},
		"after esc":            {func(d *screentest.Driver) { read(d); d.Press("esc y") }, false},
		"at a hidden summary":  {func(d *screentest.Driver) { read(d); d.Resize(30, 8); d.Send(y) }, false},
		"in the file's name":   {func(d *screentest.Driver) { read(d); d.App.Ask(screen.Prompt{}, ""); d.Send(y) }, false},
		"held down": {func(d *screentest.Driver) {
			d.Press("x")
			for range 60 {
				d.Wait(33 * time.Millisecond)
				d.Send(y)
			}
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			d, deleted := openLeftovers(t, nil)
			c.do(d)
			d.Wait(time.Second)
			if got := *deleted != nil; got != c.deletes {
				t.Errorf("deleted is %v:\n%s", got, d.App.View())
			}
		})
	}
}

func TestReadOnlyShowsThePlanAndCannotDelete(t *testing.T) {
	d, deleted := openLeftovers(t, func(f *Config[*upgrade]) { f.ReadOnly = "--offline is set" })
	d.Sees("read-only")
	d.Confirm()
	d.Sees("read-only: --offline is set", "old-webhook")
	d.Lacks("delete now")
	if *deleted != nil {
		t.Errorf("deleted %v", *deleted)
	}
}
