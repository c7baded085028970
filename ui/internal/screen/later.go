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

// Later holds a value that is made in the background, and the key that it is for.
// One is made at a time, and of the keys that are wanted meanwhile only the last is
// made, so a key that is held down starts no pile of work.
type Later[Key comparable, Value any] struct {
	Value          Value
	key, wanted    Key
	ready, running bool
	// next starts the work that had to wait, if there is any.
	next func()
}

// Has reports whether Value is that of key.
func (l *Later[Key, Value]) Has(key Key) bool { return l.ready && l.key == key }

// Current reports whether Value is that of the last key that was wanted.
func (l *Later[Key, Value]) Current() bool { return l.Has(l.wanted) }

// Want makes the value for key, unless it is there. start is App.Background or App.Await.
func (l *Later[Key, Value]) Want(start func(func() Update), key Key, work func() Value) {
	l.wanted, l.next = key, nil
	switch {
	case l.running:
		l.next = func() { l.Want(start, key, work) }
	case !l.Has(key):
		l.running = true
		start(func() Update {
			value := work()
			return func() {
				l.Value, l.key, l.ready, l.running = value, key, true, false
				if l.next != nil {
					l.next()
				}
			}
		})
	}
}
