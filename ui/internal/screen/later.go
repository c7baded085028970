package screen

// Prefetcher is a Source with facts that take too long for a frame. While its
// list is in view, Prefetch is called after each message, and may start work for
// a Later.
type Prefetcher interface {
	Prefetch()
}

func (a *App) prefetch() {
	list, ok := a.top().(*List)
	if page, explaining := a.top().(*explanation); explaining {
		list = page.list
	} else if !ok {
		return
	}
	if source, ok := list.Source.(Prefetcher); ok {
		source.Prefetch()
	}
}

// Later holds a value that is made in the background, and the key that it is
// for. One is made at a time, so a key that is held down starts no pile of work.
type Later[Key comparable, Value any] struct {
	Key            Key
	Value          Value
	ready, running bool
}

// Has reports whether Value is that of key.
func (l *Later[Key, Value]) Has(key Key) bool { return l.ready && l.Key == key }

// Want starts work for key, unless its value is there or another is being made.
// start is App.Background or App.Await.
func (l *Later[Key, Value]) Want(start func(func() Update), key Key, work func() Value) {
	if l.running || l.Has(key) {
		return
	}
	l.running = true
	start(func() Update {
		value := work()
		return func() { *l = Later[Key, Value]{Key: key, Value: value, ready: true} }
	})
}
