package kube

import (
	"context"
	"io"
	"time"
)

// withAlarm returns a context that ends with a timeoutError when the timer fires.
func withAlarm(parent context.Context, after time.Duration) (ctx context.Context, alarm *time.Timer, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	alarm = time.AfterFunc(after, func() { cancel(timeoutError(after)) })
	return ctx, alarm, func() {
		alarm.Stop()
		cancel(nil)
	}
}

// livelyReader puts an alarm off for as long as bytes arrive, so that a slow
// link is not taken for a dead one.
type livelyReader struct {
	io.Reader
	alarm   *time.Timer
	silence time.Duration
}

func (r livelyReader) Read(p []byte) (int, error) {
	r.alarm.Reset(r.silence)
	return r.Reader.Read(p)
}
