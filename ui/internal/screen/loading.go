package screen

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// loading is the view while a cluster or files are read.
type loading struct {
	app      *App
	began    time.Time
	cancel   func() // nil for the first load, which has nothing to go back to
	progress readProgress
}

// Reader reads in the background, and returns what shows the result.
type Reader func(ctx context.Context, progress func(model.KindStatus)) (Update, error)

// Load shows the progress of read, and then applies what it returns. If the
// first load fails the program ends, and leaves the error for the caller.
func (a *App) Load(read Reader) {
	ctx, cancel := context.WithCancel(a.Context)
	l, first := &loading{app: a, began: a.Clock.Now()}, len(a.views) == 0
	if !first {
		l.cancel = func() { cancel(); a.Pop() }
	}
	a.Push(l)
	a.Background(func() Update {
		then, err := read(ctx, l.progress.report)
		return func() {
			defer cancel()
			switch {
			case ctx.Err() != nil:
			case err != nil && first:
				a.loadErr = err
				a.exit()
			case err != nil:
				a.Pop()
				a.Warn("Could not reload: %v", err)
			default:
				a.loaded = a.Clock.Now()
				then()
			}
		}
	})
}

// readProgress holds the latest report on each kind, from many goroutines.
type readProgress struct {
	mutex sync.Mutex
	kinds map[kindKey]model.KindStatus
}

type kindKey struct{ source, resource string }

func (p *readProgress) report(kind model.KindStatus) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.kinds == nil {
		p.kinds = map[kindKey]model.KindStatus{}
	}
	p.kinds[kindKey{kind.Source, kind.Resource}] = kind
}

// latest returns the kinds, and how many of them are no longer being read.
func (p *readProgress) latest() (kinds []model.KindStatus, done int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, kind := range p.kinds {
		kinds = append(kinds, kind)
		if kind.State != model.KindReading {
			done++
		}
	}
	return kinds, done
}

func (l *loading) Caption() (title, note string, footer []layout.Line) {
	return strings.TrimSpace("Reading " + l.app.clusterName()), text.Age(l.app.Clock.Now().Sub(l.began)), nil
}

func (l *loading) Actions() []keys.Action {
	if l.cancel != nil {
		return []keys.Action{keys.Back.Does("cancel", l.cancel)}
	}
	return []keys.Action{keys.Quit.Does("quit", l.app.quit)}
}

func (l *loading) Draw(width, height int) (body []layout.Line, position string) {
	kinds, done := l.progress.latest()
	SortKinds(kinds)

	s := layout.Block{Width: width}
	s.BlankLine()
	if len(kinds) == 0 {
		s.Item(layout.Plain, l.app.spinner()+" Starting")
		return s.Lines, ""
	}
	columns := []layout.Column{{Width: 7}, {Width: min(48, width*2/5)}, {Width: 18, Right: true}, {}}
	barWidth := max(0, min(20, width-columns[1].Width-34))
	for _, kind := range kinds[:min(len(kinds), height-len(s.Lines))] {
		s.Lines = append(s.Lines, layout.AlignRow(width, columns, l.row(kind, barWidth)))
	}
	return s.Lines, text.Number(done) + " of " + text.Count(len(kinds), "kind")
}

func (l *loading) row(kind model.KindStatus, barWidth int) layout.Line {
	state, count, progress := KindState(kind), text.Number(kind.Objects), layout.Plain.Of(kind.Problem)
	if kind.State == model.KindReading {
		state = layout.Accent.Of(l.app.spinner())
		if kind.Total > 0 {
			count += " of " + text.Number(kind.Total)
			progress = layout.Accent.Of(layout.Bar(barWidth, int64(kind.Objects), int64(kind.Total)))
		}
	}
	return layout.Line{state, layout.Plain.Of(text.Kind(kind)), layout.Plain.Of(count), progress}
}

func KindState(kind model.KindStatus) layout.Span {
	tones := map[model.KindState]layout.Tone{model.KindRead: layout.Good, model.KindAbsent: layout.Faint, model.KindSkipped: layout.Caution, model.KindFailed: layout.Danger}
	return tones[kind.State].Of(string(kind.State))
}

// SortKinds puts first what needs the user, then what is slow, then what is large.
func SortKinds(kinds []model.KindStatus) {
	states := []model.KindState{model.KindFailed, model.KindSkipped, model.KindReading, model.KindRead, model.KindAbsent}
	slices.SortFunc(kinds, func(a, b model.KindStatus) int {
		return cmp.Or(
			slices.Index(states, a.State)-slices.Index(states, b.State),
			max(b.Objects, b.Total)-max(a.Objects, a.Total),
			strings.Compare(text.Kind(a), text.Kind(b)),
		)
	})
}
