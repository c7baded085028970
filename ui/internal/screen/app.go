// Package screen holds what all reviews share: the app with its stack of views,
// lists, pages, prompts, the confirmation, and the progress of a deletion.
package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// App is the one bubbletea model. It holds a stack of views, of which the last
// is shown, and all that the reviews have in common.
type App struct {
	Context       context.Context
	Clock         Clock
	Width, height int

	cluster  model.Cluster
	ReadOnly string
	// Terminal takes what is not drawn, and ASCII is set for one that lacks UTF-8.
	Terminal io.Writer
	ASCII    bool
	// Header gives the review's own lines of the header.
	Header func() Header
	loaded time.Time
	// cached is nil unless the review is from the cache, and has not caught up.
	cached *cachedView

	views  []View
	tabs   []Tab
	tab    TabNumber // the tab that lies on the home view, or 0
	prompt *Prompt
	notice notice
	places places
	// filters holds those that were typed, the latest last.
	filters []string
	keyboard
	mouse bool
	// Unsaved is set while the user's changes are in no file.
	Unsaved bool

	commands []tea.Cmd
	busy     int // pieces of work that keys must wait for
	// deferred waits until no work is awaited, and the user is at rest.
	deferred Update
	ticking  bool
	writes   sync.WaitGroup

	runs        []*run
	loadErr     error
	interrupted bool
}

// Clock is the time, and a way to wait for it.
type Clock struct {
	Now   func() time.Time
	After func(time.Duration, Update) tea.Cmd
}

// Update is a message that changes the app. Work in the background touches
// nothing of the app, and returns one of these.
type Update func()

func NewApp(ctx context.Context, cluster model.Cluster, readOnly string) *App {
	after := func(d time.Duration, then Update) tea.Cmd {
		return tea.Tick(d, func(time.Time) tea.Msg { return then })
	}
	return &App{Context: ctx, cluster: cluster, ReadOnly: readOnly, Terminal: io.Discard, Clock: Clock{time.Now, after}}
}

// Show runs an app, which start sets up, until the user leaves or a signal comes.
func Show(ctx context.Context, cluster model.Cluster, readOnly string, start func(*App)) ([]model.Result, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	work, cancel := context.WithCancel(ctx)
	a := NewApp(work, cluster, readOnly)
	a.Terminal, a.ASCII = os.Stdout, !layout.IsUTF8(os.Getenv)
	start(a)
	_, err := tea.NewProgram(a, tea.WithAltScreen(), tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	cancel()
	a.writes.Wait()
	if ctx.Err() != nil {
		a.interrupted, err = true, nil
	} else if err != nil {
		err = fmt.Errorf("showing the review: %w", err)
	}
	results, outcome := a.Outcome()
	return results, errors.Join(outcome, err)
}

func (a *App) Outcome() (results []model.Result, err error) {
	err = a.loadErr
	for _, r := range a.runs {
		results = append(results, r.result)
		if r.err != nil || !r.deletion.PutBackOnly { // putting back does not finish a failed deletion
			err = r.err
		}
	}
	if a.interrupted && !errors.Is(err, context.Canceled) {
		err = errors.Join(err, context.Canceled)
	}
	return results, err
}

// Init implements tea.Model.
func (a *App) Init() tea.Cmd {
	a.refreshAges()
	return a.flush()
}

// Update implements tea.Model.
func (a *App) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		// A serial console or a bare pty may not know its size.
		a.Width, a.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24)
	case tea.KeyMsg:
		a.receive(msg)
	case tea.MouseMsg:
		a.point(msg)
	case tea.ResumeMsg:
		a.UseMouse(a.mouse)
	case Update:
		msg()
	}
	a.resume()
	a.prefetch()
	return a, a.flush()
}

func (a *App) flush() tea.Cmd {
	// Progress is drawn on a tick, since a message for each event would make
	// the work wait for the terminal.
	if _, loading := a.top().(*loading); (loading || a.catchingUp() || a.running() != nil || a.busy > 0) && !a.ticking {
		a.ticking = true
		a.after(100*time.Millisecond, func() { a.ticking = false })
	}
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

func (a *App) refreshAges() { a.after(15*time.Second, a.refreshAges) }

func (a *App) after(d time.Duration, then Update) {
	a.commands = append(a.commands, a.Clock.After(d, then))
}

// Background does work while every key goes on answering.
func (a *App) Background(work func() Update) {
	a.commands = append(a.commands, func() tea.Msg { return work() })
}

// Await does work that changes what keys act on. Moving and typing go on; other
// keys wait their turn, so that none is lost or lands on the wrong row.
func (a *App) Await(work func() Update) {
	a.busy++
	a.Background(func() Update {
		then := work()
		return func() {
			a.busy--
			then()
		}
	})
}

// Uninterrupted starts work that must finish before the program exits, and returns
// a function that waits for it. A tea.Cmd would not do, as it may never be run.
func (a *App) Uninterrupted(work func() Update) func() Update {
	done := make(chan Update, 1)
	a.writes.Go(func() { done <- work() })
	return func() Update { return <-done }
}

func (a *App) top() View   { return a.views[len(a.views)-1] }
func (a *App) Push(v View) { a.views = append(a.views, v) }
func (a *App) exit()       { a.commands = append(a.commands, tea.Quit) }

func (a *App) Pop() {
	if len(a.views) > 1 {
		a.views = slices.Delete(a.views, len(a.views)-1, len(a.views))
	}
	if len(a.views) == 1 {
		a.tab = 0
	}
}

// Home closes everything but the review's list.
func (a *App) Home() { a.views, a.tab = slices.Delete(a.views, 1, len(a.views)), 0 }

// SetHome closes every view, and shows that of a review that was just loaded.
func (a *App) SetHome(v View) {
	first := !slices.Contains(a.views, v)
	a.views, a.tab = []View{v}, 0
	a.tellTabsOfLoad()
	if tab := a.FirstTab(); first && tab != ImagesTab {
		a.deferred = func() { a.ShowTab(tab) } // its Loaded may have started work
	}
}
