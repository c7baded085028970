package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/model"
)

// app is the one bubbletea model. It holds a stack of views, of which the last
// is shown, and all that the reviews have in common.
type app struct {
	ctx           context.Context
	clock         clock
	width, height int

	cluster  model.Cluster
	readOnly string
	// heading gives the review's own lines of the header.
	heading func() heading
	loaded  time.Time

	views  []view
	prompt *prompt
	notice notice
	keyboard
	// unsaved is set while the user's changes are in no file.
	unsaved bool

	commands []tea.Cmd
	busy     int // pieces of work that keys must wait for
	ticking  bool
	writes   sync.WaitGroup

	runs        []*run
	loadErr     error
	interrupted bool
}

// clock is the time, and a way to wait for it.
type clock struct {
	now   func() time.Time
	after func(time.Duration, update) tea.Cmd
}

// update is a message that changes the app. Work in the background touches
// nothing of the app, and returns one of these.
type update func()

func newApp(ctx context.Context, cluster model.Cluster, readOnly string) *app {
	after := func(d time.Duration, then update) tea.Cmd {
		return tea.Tick(d, func(time.Time) tea.Msg { return then })
	}
	return &app{ctx: ctx, cluster: cluster, readOnly: readOnly, clock: clock{time.Now, after}}
}

// show runs the app that start makes, until the user leaves or a signal comes.
func show(ctx context.Context, start func(context.Context) *app) ([]model.Result, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	work, cancel := context.WithCancel(ctx)
	a := start(work)
	_, err := tea.NewProgram(a, tea.WithAltScreen(), tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	cancel()
	a.writes.Wait()
	if ctx.Err() != nil {
		a.interrupted, err = true, nil
	} else if err != nil {
		err = fmt.Errorf("showing the review: %w", err)
	}
	results, outcome := a.outcome()
	return results, errors.Join(outcome, err)
}

func (a *app) outcome() (results []model.Result, err error) {
	err = a.loadErr
	for _, r := range a.runs {
		results, err = append(results, r.result), r.err
	}
	if a.interrupted && !errors.Is(err, context.Canceled) {
		err = errors.Join(err, context.Canceled)
	}
	return results, err
}

// Init implements tea.Model.
func (a *app) Init() tea.Cmd {
	a.refreshAges()
	return a.flush()
}

// Update implements tea.Model.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		// A serial console or a bare pty may not know its size.
		a.width, a.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24)
	case tea.KeyMsg:
		a.receive(msg)
	case update:
		msg()
		a.replay()
	}
	return a, a.flush()
}

func (a *app) flush() tea.Cmd {
	// Progress is drawn on a tick, since a message for each event would make
	// the work wait for the terminal.
	if _, loading := a.top().(*loading); (loading || a.running() != nil || a.busy > 0) && !a.ticking {
		a.ticking = true
		a.after(100*time.Millisecond, func() { a.ticking = false })
	}
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

func (a *app) refreshAges() { a.after(15*time.Second, a.refreshAges) }

func (a *app) after(d time.Duration, then update) {
	a.commands = append(a.commands, a.clock.after(d, then))
}

// background does work while every key goes on answering.
func (a *app) background(work func() update) {
	a.commands = append(a.commands, func() tea.Msg { return work() })
}

// await does work that changes what keys act on. Moving and typing go on; other
// keys wait their turn, so that none is lost or lands on the wrong row.
func (a *app) await(work func() update) {
	a.busy++
	a.background(func() update {
		then := work()
		return func() {
			a.busy--
			then()
		}
	})
}

// finish starts work that the program must outlast, however it ends. It returns
// a function that waits for it. A command would not do, as it may never be run.
func (a *app) finish(work func() update) func() update {
	done := make(chan update, 1)
	a.writes.Go(func() { done <- work() })
	return func() update { return <-done }
}

func (a *app) top() view   { return a.views[len(a.views)-1] }
func (a *app) push(v view) { a.views = append(a.views, v) }
func (a *app) exit()       { a.commands = append(a.commands, tea.Quit) }

func (a *app) pop() {
	if len(a.views) > 1 {
		a.views = a.views[:len(a.views)-1]
	}
}

// home closes everything but the review's list.
func (a *app) home() { a.views = a.views[:1] }
