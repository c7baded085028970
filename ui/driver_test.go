package ui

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
)

var (
	updateGolden = flag.Bool("update", false, "rewrite the golden files")

	testNow     = time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC)
	testCluster = model.Cluster{Server: "https://api.prod.example:6443", Context: "prod", User: "admin"}
)

// driver plays bubbletea's part, with a clock that only it moves.
type driver struct {
	testing.TB
	app    *app
	exited bool
	// paused leaves background work undone until resume.
	paused  bool
	pending []tea.Cmd
	timers  []timer

	mutex sync.Mutex // for now, which a deletion reads
	now   time.Time
}

type timer struct {
	at   time.Time
	then update
}

func newDriver(t testing.TB, readOnly string, start func(*app)) *driver {
	d := &driver{TB: t, app: newApp(t.Context(), testCluster, readOnly), now: testNow}
	d.app.clock = clock{
		now: func() time.Time {
			d.mutex.Lock()
			defer d.mutex.Unlock()
			return d.now
		},
		after: func(wait time.Duration, then update) tea.Cmd {
			d.timers = append(d.timers, timer{d.now.Add(wait), then})
			return nil
		},
	}
	start(d.app)
	d.pending = append(d.pending, d.app.Init())
	d.paused = true
	d.resize(80, 24)
	return d
}

func (d *driver) send(msg tea.Msg) {
	_, cmd := d.app.Update(msg)
	d.app.View()
	if d.pending = append(d.pending, cmd); !d.paused {
		d.resume()
	}
}

func (d *driver) resume() *driver {
	for d.paused = false; len(d.pending) > 0; {
		cmd := d.pending[0]
		if d.pending = d.pending[1:]; cmd == nil {
			continue
		}
		switch msg := cmd().(type) {
		case tea.BatchMsg:
			d.pending = append(d.pending, msg...)
		case tea.QuitMsg:
			d.exited = true
		default:
			d.send(msg)
		}
	}
	return d
}

func (d *driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

func (d *driver) wait(duration time.Duration) {
	d.mutex.Lock()
	d.now = d.now.Add(duration)
	d.mutex.Unlock()
	timers := d.timers
	d.timers = nil
	for _, t := range timers {
		if t.at.After(d.now) {
			d.timers = append(d.timers, t)
		} else {
			d.send(t.then)
		}
	}
}

func keyMsg(name string) tea.KeyMsg {
	named := map[string]tea.KeyType{
		"enter": tea.KeyEnter, "esc": tea.KeyEsc, "ctrl+c": tea.KeyCtrlC, "ctrl+u": tea.KeyCtrlU,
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

// press types keys at a person's pace. The letters of a word arrive together.
func (d *driver) press(keys string) {
	for name := range strings.FieldsSeq(keys) {
		d.wait(100 * time.Millisecond)
		d.send(keyMsg(name))
	}
}

// confirm opens the summary, reads it, and presses y.
func (d *driver) confirm() {
	d.press("x")
	d.wait(time.Second)
	d.press("y")
	d.wait(typingGap)
}

// words returns the screen with its wrapping and alignment taken out.
func (d *driver) words() string { return strings.Join(strings.Fields(d.app.View()), " ") }

func (d *driver) sees(phrases ...string) {
	d.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(d.words(), phrase) {
			d.Errorf("the screen lacks %q:\n%s", phrase, d.app.View())
		}
	}
}

func (d *driver) lacks(phrase string) {
	d.Helper()
	if strings.Contains(d.words(), phrase) {
		d.Errorf("the screen has %q:\n%s", phrase, d.app.View())
	}
}

// fits checks that the frame is no larger than the terminal.
func (d *driver) fits() {
	d.Helper()
	lines := strings.Split(d.app.View(), "\n")
	if len(lines) > d.app.height || slices.ContainsFunc(lines, func(l string) bool { return lipgloss.Width(l) > d.app.width }) {
		d.Fatalf("the frame does not fit %dx%d:\n%s", d.app.width, d.app.height, d.app.View())
	}
}

// golden compares the screen, at two sizes and with no colour, with a file.
func (d *driver) golden(name string) {
	d.Helper()
	var screens strings.Builder
	for _, size := range [][2]int{{160, 50}, {minWidth, minHeight}, {80, 24}} {
		d.resize(size[0], size[1])
		if d.fits(); size[0] == minWidth {
			continue
		}
		for l := range strings.Lines(d.app.View() + "\n\n") {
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
