// Package meter shows the progress of a command that has no screen.
package meter

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

const (
	redrawEvery = 100 * time.Millisecond
	lineWidth   = 79
	barWidth    = 20
	clearLine   = "\r\x1b[K"
)

// Line is one line of progress on a terminal. Elsewhere it shows nothing.
type Line struct {
	mu    sync.Mutex
	w     io.Writer
	line  string
	drawn time.Time
}

// New returns a Line that draws on w, if that is a terminal.
func New(w io.Writer, terminal bool) *Line {
	if !terminal {
		w = io.Discard
	}
	return &Line{w: w}
}

// show draws a new line, unless the last is very fresh. The caller holds m.mu.
func (m *Line) show(force bool, line func() string) {
	if m.w != io.Discard && (force || time.Since(m.drawn) >= redrawEvery) {
		runes := []rune(text.Safe(line()))
		m.line, m.drawn = string(runes[:min(len(runes), lineWidth)]), time.Now()
		_, _ = io.WriteString(m.w, clearLine+m.line)
	}
}

// Above runs print with the line out of its way.
func (m *Line) Above(print func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, _ = io.WriteString(m.w, clearLine)
	print()
	_, _ = io.WriteString(m.w, m.line)
}

// Clear takes the line away.
func (m *Line) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.line != "" {
		_, _ = io.WriteString(m.w, clearLine)
	}
	m.line = ""
}

func bar(done, total int) string {
	filled := min(barWidth, barWidth*done/max(1, total))
	return fmt.Sprintf("%s%s %s of %s", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), text.Number(done), text.Number(total))
}

// Loading returns a function that shows the progress of reading a cluster.
func (m *Line) Loading() func(model.KindStatus) {
	return func(kind model.KindStatus) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.show(false, func() string {
			name, _, _ := strings.Cut(kind.Resource, ".")
			if kind.Total > 0 {
				return "Reading " + name + " " + bar(kind.Objects, kind.Total)
			}
			return "Reading " + name
		})
	}
}

// Deleting returns a function that shows the progress of a run.
func (m *Line) Deleting() func(model.Event) {
	done, total := map[model.Step]int{}, map[model.Step]int{}
	return func(event model.Event) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if event.Kind == model.Started {
			total[event.Step] = event.Count
		} else {
			done[event.Step] += event.Count
		}
		m.show(event.Kind == model.Started, func() string {
			if total[event.Step] == 0 {
				return text.Step(event.Step)
			}
			return text.Step(event.Step) + " " + bar(done[event.Step], total[event.Step])
		})
	}
}
