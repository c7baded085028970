// Package screentest presses keys on an app and checks its screens, for tests.
package screentest

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var (
	updateGolden = flag.Bool("update", false, "rewrite the golden files")

	Now     = time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC)
	Cluster = model.Cluster{Server: "https://api.prod.example:6443", Context: "prod", User: "admin"}
)

// Driver plays bubbletea's part, with a clock that only it moves.
type Driver struct {
	testing.TB
	App           *screen.App
	width, height int
	Exited        bool
	// Paused leaves background work undone until Resume.
	Paused  bool
	Pending []tea.Cmd
	timers  []timer

	mutex sync.Mutex // for now, which a deletion reads
	now   time.Time
}

type timer struct {
	at   time.Time
	then screen.Update
}

func New(t testing.TB, readOnly string, start func(*screen.App)) *Driver {
	d := &Driver{TB: t, App: screen.NewApp(t.Context(), Cluster, readOnly), now: Now}
	d.App.Clock = screen.Clock{
		Now: func() time.Time {
			d.mutex.Lock()
			defer d.mutex.Unlock()
			return d.now
		},
		After: func(wait time.Duration, then screen.Update) tea.Cmd {
			d.timers = append(d.timers, timer{d.now.Add(wait), then})
			return nil
		},
	}
	start(d.App)
	d.Pending = append(d.Pending, d.App.Init())
	d.Paused = true
	d.Resize(80, 24)
	return d
}

func (d *Driver) Send(msg tea.Msg) {
	_, cmd := d.App.Update(msg)
	d.App.View()
	d.Pending = append(d.Pending, cmd)
	if !d.Paused {
		d.Resume()
	}
}

func (d *Driver) Resume() *Driver {
	for d.Paused = false; len(d.Pending) > 0; {
		cmd := d.Pending[0]
		d.Pending = d.Pending[1:]
		if cmd == nil {
			continue
		}
		switch msg := cmd().(type) {
		case tea.BatchMsg:
			d.Pending = append(d.Pending, msg...)
		case tea.QuitMsg:
			d.Exited = true
		default:
			d.Send(msg)
		}
	}
	return d
}

func (d *Driver) Resize(width, height int) {
	d.width, d.height = width, height
	d.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

func (d *Driver) Wait(duration time.Duration) {
	d.mutex.Lock()
	d.now = d.now.Add(duration)
	d.mutex.Unlock()
	timers := d.timers
	d.timers = nil
	for _, t := range timers {
		if t.at.After(d.now) {
			d.timers = append(d.timers, t)
		} else {
			d.Send(t.then)
		}
	}
}

func KeyMsg(name string) tea.KeyMsg {
	named := map[string]tea.KeyType{
		"enter": tea.KeyEnter, "esc": tea.KeyEsc, "ctrl+c": tea.KeyCtrlC, "ctrl+u": tea.KeyCtrlU,
		"tab": tea.KeyTab, "shift+tab": tea.KeyShiftTab, "ctrl+s": tea.KeyCtrlS, "ctrl+z": tea.KeyCtrlZ, "backspace": tea.KeyBackspace,
		"up": tea.KeyUp, "down": tea.KeyDown, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}
	if kind, ok := named[name]; ok {
		return tea.KeyMsg{Type: kind}
	}
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// Press types keys at a person's pace. The letters of a word arrive together.
func (d *Driver) Press(keys string) {
	for name := range strings.FieldsSeq(keys) {
		d.Wait(100 * time.Millisecond)
		d.Send(KeyMsg(name))
	}
}

// Confirm opens the summary, reads it, and presses y.
func (d *Driver) Confirm() {
	d.Press("x")
	d.Wait(time.Second)
	d.Press("y")
	d.Wait(screen.TypingGap)
}

// words returns the screen with its borders, wrapping and alignment taken out.
func (d *Driver) words() string {
	return strings.Join(strings.Fields(strings.ReplaceAll(d.App.View(), "│", " ")), " ")
}

func (d *Driver) Sees(phrases ...string) {
	d.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(d.words(), phrase) {
			d.Errorf("the screen lacks %q:\n%s", phrase, d.App.View())
		}
	}
}

func (d *Driver) Lacks(phrase string) {
	d.Helper()
	if strings.Contains(d.words(), phrase) {
		d.Errorf("the screen has %q:\n%s", phrase, d.App.View())
	}
}

// Fits checks that the frame is no larger than the terminal.
func (d *Driver) Fits() {
	d.Helper()
	lines := strings.Split(d.App.View(), "\n")
	if len(lines) > d.height || slices.ContainsFunc(lines, func(l string) bool { return lipgloss.Width(l) > d.width }) {
		d.Fatalf("the frame does not fit %dx%d:\n%s", d.width, d.height, d.App.View())
	}
}

// Golden compares the screen, at two sizes and with no colour, with a file.
func (d *Driver) Golden(name string) {
	d.Helper()
	var screens strings.Builder
	for _, size := range [][2]int{{160, 50}, {screen.MinWidth, screen.MinHeight}, {80, 24}} {
		d.Resize(size[0], size[1])
		if d.Fits(); size[0] == screen.MinWidth {
			continue
		}
		for l := range strings.Lines(d.App.View() + "\n\n") {
			screens.WriteString(strings.TrimRight(l, " \n") + "\n")
		}
	}
	compareGolden(d, name, screens.String())
}

func compareGolden(t testing.TB, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".txt")
	if *updateGolden {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-want +got); -update rewrites it:\n%s", path, diff)
	}
}
