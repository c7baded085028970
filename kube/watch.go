package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

const (
	// watchLength is long because the image API sends no bookmarks: a quiet
	// watch could not resume from a version that has been compacted since.
	watchLength   = 30 * time.Minute
	maxEventBytes = 64 << 20
)

// WatchOnce tells of everything that was pushed, imported or tagged after the
// snapshot. It returns once it is listening. arrived may be called from two
// goroutines at once, and never after wait has returned. wait returns nil when
// ctx ends, and an error as soon as a connection ends, however politely.
func (c *Client) WatchOnce(ctx context.Context, from *model.Snapshot, arrived func(model.Arrival)) (wait func() error, err error) {
	return c.watch(ctx, from, arrived, (*watcher).once)
}

// Watch is WatchOnce, but it resumes a connection that has ended. No arrival is
// missed, yet some come late, so it must not guard a deletion.
func (c *Client) Watch(ctx context.Context, from *model.Snapshot, arrived func(model.Arrival)) (wait func() error, err error) {
	return c.watch(ctx, from, arrived, (*watcher).resuming)
}

func (c *Client) watch(ctx context.Context, from *model.Snapshot, arrived func(model.Arrival), run func(*watcher, context.Context) error) (wait func() error, err error) {
	if from.ImagesVersion == "" || from.StreamsVersion == "" {
		return nil, errors.New("cannot watch for pushes: the snapshot does not say which versions it read")
	}
	watches, watchCtx := errgroup.WithContext(ctx)
	watchers := []*watcher{
		{resource: api.Images, version: from.ImagesVersion, arrival: imageArrival},
		{resource: api.Streams, version: from.StreamsVersion, arrival: streamArrival},
	}
	for _, w := range watchers {
		w.client, w.arrived, w.listening = c.api, arrived, make(chan struct{})
		watches.Go(func() error {
			if err := run(w, watchCtx); ctx.Err() == nil {
				return fmt.Errorf("cannot watch %s for pushes: %w", w.resource, err)
			}
			return nil
		})
	}
	for _, w := range watchers {
		select {
		case <-w.listening:
		case <-watchCtx.Done():
			return nil, cmp.Or(watches.Wait(), context.Cause(ctx))
		}
	}
	return watches.Wait, nil
}

// watcher follows one kind.
type watcher struct {
	client    *api.Client
	resource  api.Resource
	version   string
	arrival   func(*wire.Tree, []byte) (model.Arrival, error)
	arrived   func(model.Arrival)
	listening chan struct{}
	// trusted is set once the caller has been told that it listens.
	trusted bool
	tree    wire.Tree
}

var errHungUp = errors.New("the connection ended")

// once tries again only until the first connection is open. It returns only errors.
func (w *watcher) once(ctx context.Context) error {
	return w.client.Retries.Do(ctx, func() error {
		err := cmp.Or(w.follow(ctx), errHungUp)
		if transient, ok := errors.AsType[*model.TransientError](err); ok && w.trusted {
			return transient.Err
		}
		return err
	})
}

// resuming opens the watch again whenever it ends. It returns only errors.
func (w *watcher) resuming(ctx context.Context) error {
	for {
		if err := w.client.Retries.Do(ctx, func() error { return w.follow(ctx) }); err != nil {
			return err
		}
		// The pause is for a server that hangs up at once.
		if err := retry.Sleep(ctx, w.client.Retries.Wait/4); err != nil {
			return err
		}
	}
}

// follow reads one connection. It returns nil if the next may simply go on.
func (w *watcher) follow(parent context.Context) error {
	ctx, alarm, stop := api.WithAlarm(parent, w.client.Silence)
	defer stop()
	response, err := w.client.Open(ctx, api.Request{Path: w.resource.Path("", ""), Query: url.Values{
		"watch": {"true"}, "allowWatchBookmarks": {"true"}, "resourceVersion": {w.version},
		"timeoutSeconds": {strconv.Itoa(int(watchLength.Seconds()))},
	}})
	if transient, ok := errors.AsType[*model.TransientError](err); ok && w.trusted {
		return transient.Err // the caller believes that it listens
	}
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	alarm.Reset(watchLength + w.client.Silence)
	if !w.trusted {
		w.trusted = true
		close(w.listening)
	}
	opened, version := time.Now(), w.version
	broken, err := w.readEvents(response.Body)
	// A connection that worked has used up none of the attempts.
	if err != nil || errors.Is(broken, io.EOF) || w.version != version || time.Since(opened) > w.client.Retries.Patience/4 {
		return err
	}
	return w.client.TransportError(ctx, broken)
}

// readEvents returns either what ended the stream, or an event that it cannot get past.
func (w *watcher) readEvents(body io.Reader) (broken, err error) {
	limited := &io.LimitedReader{R: body}
	decoder := json.NewDecoder(limited)
	var event json.RawMessage
	for {
		limited.N = maxEventBytes
		err := decoder.Decode(&event)
		if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
			return nil, fmt.Errorf("cannot decode an event: %w", err)
		}
		if limited.N == 0 {
			return nil, fmt.Errorf("an event is larger than the limit of %d MiB", maxEventBytes>>20)
		}
		if err != nil {
			return err, nil
		}
		if err := w.handle(event); err != nil {
			return nil, err
		}
	}
}

var eventSchema = wire.Schema{wire.String(0, "type"), wire.Message(0, "object",
	wire.Message(0, "metadata", wire.String(0, "resourceVersion")),
	wire.String(0, "message"))}

func (w *watcher) handle(data []byte) error {
	event, err := w.tree.JSON(data, eventSchema)
	if err != nil {
		return fmt.Errorf("cannot decode an event: %w", err)
	}
	version := event.Get("object", "metadata", "resourceVersion").String()
	switch kind := event.Get("type").String(); kind {
	case "DELETED", "BOOKMARK":
	case "ADDED", "MODIFIED":
		arrival, err := w.arrival(&w.tree, data)
		if err != nil {
			return fmt.Errorf("cannot decode an event: %w", err)
		}
		if len(arrival.Digests) > 0 {
			w.arrived(arrival)
		}
	default:
		return fmt.Errorf("the server sent the event %.40q: %.200s", kind, event.Get("object", "message"))
	}
	if version != "" {
		w.version = version
	}
	return nil
}
