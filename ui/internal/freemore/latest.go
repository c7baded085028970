package freemore

import "github.com/prune-review/prune-review/ui/internal/screen"

// latest is a value for the last key that was wanted. One is made at a time, and
// the keys that were wanted meanwhile are skipped, so typing starts no pile of work.
type latest[Value any] struct {
	value       Value
	has, wanted string
	work        func() Value
	running     bool
}

// current reports whether value is that of the last key.
func (l *latest[Value]) current() bool { return l.has != "" && l.has == l.wanted }

func (l *latest[Value]) want(app *screen.App, key string, work func() Value) {
	l.wanted, l.work = key, work
	if l.running || l.current() {
		return
	}
	l.running = true
	app.Background(func() screen.Update {
		value := work()
		return func() {
			l.value, l.has, l.running = value, key, false
			l.want(app, l.wanted, l.work)
		}
	})
}
