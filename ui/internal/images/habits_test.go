package images

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func TestCopyGoesThroughTheTerminal(t *testing.T) {
	for keys, want := range map[string]string{
		"j c":               "shop",
		"j enter c":         "route.example/shop/api",
		find("a4") + "c":    "route.example/shop/api@" + digestOf("a4").String(),
		find("loose") + "c": digestOf("loose").String(),
	} {
		var terminal strings.Builder
		d := openCluster(t, func(c *cluster, _ *Config) {
			c.snapshot.Streams[0].InternalHost, c.snapshot.Streams[0].PublicHost = "service.example", "route.example"
		})
		d.App.Terminal = &terminal
		if d.Press(keys); terminal.String() != ansi.SetSystemClipboard(want) {
			t.Errorf("%s sent %q, want a copy of %s", keys, terminal.String(), want)
		}
	}
}

func TestYAMLOfAStreamAndOfAnImage(t *testing.T) {
	d := openCluster(t, func(_ *cluster, config *Config) {
		config.YAML = func(_ context.Context, object model.ObjectID) ([]byte, error) {
			if object.Name == "web" {
				return nil, errors.New("it is forbidden")
			}
			return fmt.Appendf(nil, "kind: %s\x1b[2J\nname: %.15s\n", object.Kind, object.Name), nil
		}
	})
	d.Press("j enter Y")
	d.Sees("kind: ImageStream[2J name: api")
	d.Press("q j Y")
	d.Sees("it is forbidden")
	d.Press("esc" + find("a4") + "Y")
	d.Sees("kind: Image[2J name: " + digestOf("a4").String()[:15])
}

func TestLeavingForAnotherContextAsksBeforeItDropsChanges(t *testing.T) {
	chosen := ""
	d := openCluster(t, func(_ *cluster, config *Config) {
		config.Contexts = &screen.Contexts{
			List:   func() ([]string, error) { return []string{"edge", "prod"}, nil },
			Choose: func(name string) { chosen = name },
		}
	})
	d.Press("space C enter C k enter")
	if d.Sees("not saved"); d.Exited || chosen != "" {
		t.Fatalf("it left for %q", chosen)
	}
	if d.Press("enter"); !d.Exited || chosen != "edge" {
		t.Errorf("exited is %v, for %q", d.Exited, chosen)
	}
}

func TestTheMouseMovesAndOpens(t *testing.T) {
	d := openCluster(t, nil)
	click := func(on string) {
		lines := strings.Split(d.App.View(), "\n")
		y := slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, on) })
		before, _, _ := strings.Cut(lines[y], on)
		d.Send(tea.MouseMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseButtonLeft})
	}
	if click("shop"); d.listed() != "ci >shop (untagged) (shared)" {
		t.Fatalf("after a click the rows are %q", d.listed())
	}
	click("shop")
	click("api  ")
	if d.Send(tea.MouseMsg{Button: tea.MouseButtonWheelDown}); d.listed() != "p1 a1 a2 >a3 a4 a5 a6 a7 (shared)" {
		t.Errorf("the rows are %q", d.listed())
	}
	for _, width := range []int{80, 200} {
		d.Resize(width, 30)
		if click("Audit"); d.App.CurrentTab() != screen.AuditTab {
			t.Errorf("at %d columns, a click opened %s", width, d.App.CurrentTab())
		}
		d.Press("1")
	}
}

func TestTabsKeepThePlaceAndWaitForARun(t *testing.T) {
	d := openCluster(t, nil)
	d.Press(toAPI + "j 6")
	d.Sees("at-risk")
	if d.Press("shift+tab tab 1 7"); d.listed() != "p1 >a1 a2 a3 a4 a5 a6 a7 (shared)" {
		t.Errorf("the rows are %q", d.listed())
	}
	d.Sees("no Storage tab")
	d.Confirm()
	d.Press("6 1 tab")
	d.Sees("Deleted from prod")
}

func TestCtrlZSuspendsExceptDuringADeletion(t *testing.T) {
	d := openCluster(t, nil)
	if _, cmd := d.App.Update(tea.KeyMsg{Type: tea.KeyCtrlZ}); cmd == nil || cmd() != (tea.SuspendMsg{}) {
		t.Error("ctrl-z does not suspend")
	}
	d.Press("x")
	d.Wait(screen.ReadingTime)
	d.Paused = true
	d.Press("y")
	d.Wait(screen.TypingGap)
	d.Press("ctrl+z")
	d.Sees("A deletion is running")
	d.Resume()
}

func TestEveryScreenInASCII(t *testing.T) {
	for name, keys := range screens {
		d := openCluster(t, nil)
		d.Resize(160, 40)
		d.Press(keys)
		d.App.ASCII = true
		if view := d.App.View(); strings.ContainsFunc(view, func(r rune) bool { return r > unicode.MaxASCII }) || strings.Contains(view, "??") {
			t.Errorf("%s is not in ASCII:\n%s", name, view)
		}
		d.Fits()
	}
}

func TestThePaneOfALargeClusterComesLaterAndFollowsEdits(t *testing.T) {
	d := openCluster(t, func(c *cluster, _ *Config) {
		var tags []string
		for i := range quickUpTo/4 + 1 {
			tags = append(tags, fmt.Sprintf("pr-%d:%[1]da %[1]db %[1]dc %[1]dd", i))
		}
		snapshotBuilder{c.snapshot}.stream("large", "app", 10*mib, tags...)
	})
	d.Resize(160, 50)
	d.Sees("pr-<n>, 1,250 tags", "deleted by the plan")
	d.Paused = true
	d.Press("j")
	d.Lacks("Bytes by reason")
	d.Resume().Sees("Bytes by reason")
	d.Press("k space")
	d.Sees("kept by you")
	d.Lacks("deleted by the plan")
}

// Two old revisions share a layer, which is deleted with the second of them and counts for neither.
func TestARevisionHasOneFigureInTheListAndWhenExplained(t *testing.T) {
	d := openCluster(t, func(c *cluster, _ *Config) {
		layer := c.snapshot.Blobs.Add(model.Blob{Digest: digestOf("shared layer"), Size: 400 * mib})
		for _, i := range []int{3, 6} {
			c.snapshot.Images[i].Blobs = append(c.snapshot.Images[i].Blobs, layer)
		}
	})
	d.Press(find("a4") + "space")
	d.Sees("23d 203 MiB")
	d.Press("d G")
	d.Sees("To free 203 MiB")
	d.Lacks("603 MiB")
}
