package api

import (
	"context"
	"io"
	"time"
)

// WithAlarm returns a context that ends with a TimeoutError when the timer fires.
func WithAlarm(parent context.Context, after time.Duration) (ctx context.Context, alarm *time.Timer, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	alarm = time.AfterFunc(after, func() { cancel(TimeoutError(after)) })
	return ctx, alarm, func() {
		alarm.Stop()
		cancel(nil)
	}
}

// resettingReader puts an alarm off for as long as bytes arrive, so that a slow
// link is not taken for a dead one.
type resettingReader struct {
	io.Reader
	alarm   *time.Timer
	silence time.Duration
}

func (r resettingReader) Read(p []byte) (int, error) {
	r.alarm.Reset(r.silence)
	return r.Reader.Read(p)
}
