package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// loading is the view while a cluster or files are read.
type loading struct {
	app    *app
	began  time.Time
	cancel func() // nil for the first load, which has nothing to go back to

	mutex sync.Mutex
	kinds map[[2]string]model.KindStatus
}

// load shows the progress of read, and then applies what it returns. If the
// first load fails the program ends, and leaves the error for the caller.
func (a *app) load(read func(context.Context, func(model.KindStatus)) (update, error)) {
	ctx, cancel := context.WithCancel(a.ctx)
	l, first := &loading{app: a, began: a.clock.now(), kinds: map[[2]string]model.KindStatus{}}, len(a.views) == 0
	if !first {
		l.cancel = func() { cancel(); a.pop() }
	}
	a.push(l)
	a.background(func() update {
		then, err := read(ctx, l.progress)
		return func() {
			defer cancel()
			switch {
			case ctx.Err() != nil:
			case err != nil && first:
				a.loadErr = err
				a.exit()
			case err != nil:
				a.pop()
				a.warn("Could not reload: %v", err)
			default:
				a.loaded = a.clock.now()
				then()
			}
		}
	})
}

func (l *loading) progress(kind model.KindStatus) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.kinds[[2]string{kind.Source, kind.Resource}] = kind
}

func (l *loading) caption() (title, note string, footer []line) {
	return strings.TrimSpace("Reading " + l.app.clusterName()), text.Age(l.app.clock.now().Sub(l.began)), nil
}

func (l *loading) actions() []action {
	if l.cancel != nil {
		return []action{{keyBack, "cancel", l.cancel}}
	}
	return []action{{Binding: keyQuit, hint: "quit"}}
}

func (l *loading) draw(width, height int) (body []line, position string) {
	l.mutex.Lock()
	var kinds []model.KindStatus
	for _, kind := range l.kinds {
		kinds = append(kinds, kind)
	}
	l.mutex.Unlock()
	sortKinds(kinds)

	s := sheet{width: width}
	s.skip()
	if len(kinds) == 0 {
		s.item(plain, l.app.spinner()+" Starting")
		return s.lines, ""
	}
	columns := []column{{width: 7}, {width: min(48, width*2/5)}, {width: 18, right: true}, {}}
	done := 0
	for _, kind := range kinds {
		if kind.State != model.KindReading {
			done++
		}
		if len(s.lines) < height {
			s.lines = append(s.lines, align(width, columns, l.row(kind, max(0, min(20, width-columns[1].width-34)))))
		}
	}
	return s.lines, text.Number(done) + " of " + text.Count(len(kinds), "kind")
}

func (l *loading) row(kind model.KindStatus, barWidth int) line {
	state, count, progress := kindState(kind), text.Number(kind.Objects), plain.of(kind.Problem)
	if kind.State == model.KindReading {
		state = accent.of(l.app.spinner())
		if kind.Total > 0 {
			count += " of " + text.Number(kind.Total)
			progress = accent.of(bar(barWidth, int64(kind.Objects), int64(kind.Total)))
		}
	}
	return line{state, plain.of(kindName(kind)), plain.of(count), progress}
}

func kindName(kind model.KindStatus) string {
	if kind.Source != "" {
		return kind.Resource + " (" + kind.Source + ")"
	}
	return kind.Resource
}

func kindState(kind model.KindStatus) span {
	tones := map[model.KindState]tone{model.KindRead: good, model.KindAbsent: faint, model.KindSkipped: caution, model.KindFailed: danger}
	return tones[kind.State].of(string(kind.State))
}

// sortKinds puts first what needs the user, then what is slow, then what is large.
func sortKinds(kinds []model.KindStatus) {
	states := []model.KindState{model.KindFailed, model.KindSkipped, model.KindReading, model.KindRead, model.KindAbsent}
	slices.SortFunc(kinds, func(a, b model.KindStatus) int {
		return cmp.Or(
			slices.Index(states, a.State)-slices.Index(states, b.State),
			max(b.Objects, b.Total)-max(a.Objects, a.Total),
			strings.Compare(kindName(a), kindName(b)),
		)
	})
}
