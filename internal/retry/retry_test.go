package retry

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

var errRefused = errors.New("refused")

func TestSchedule(t *testing.T) {
	for name, c := range map[string]struct {
		status      int
		retryAfter  string
		least, most int
		waits       time.Duration
	}{
		"a 403 is final":         {http.StatusForbidden, "", 1, 1, 0},
		"a 503 is tried again":   {http.StatusServiceUnavailable, "", 5, 5, 3750 * time.Millisecond},
		"a 429 is waited out":    {http.StatusTooManyRequests, "1", 6, 7, 9 * time.Second},
		"an endless wait is not": {http.StatusTooManyRequests, "3600", 1, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				attempts, start := 0, time.Now()
				err := Default().Do(t.Context(), func() error {
					attempts++
					return ForStatus(errRefused, c.status, http.Header{"Retry-After": {c.retryAfter}})
				})
				took := time.Since(start)
				if !errors.Is(err, errRefused) || attempts < c.least || attempts > c.most || took < c.waits || took > Default().Patience+time.Second {
					t.Errorf("%d attempts in %s of fake time, then %v", attempts, took, err)
				}
			})
		})
	}
}

func TestEveryWaitOfPriorityAndFairnessIsHonoured(t *testing.T) {
	for _, waits := range [][]string{{"32"}, {"1", "2", "4", "8", "16", "32"}} {
		synctest.Test(t, func(t *testing.T) {
			attempts, last := 0, time.Now()
			err := Default().Do(t.Context(), func() error {
				if attempts++; attempts > len(waits) {
					return nil
				}
				last = time.Now()
				return ForStatus(errRefused, http.StatusTooManyRequests, http.Header{"Retry-After": {waits[attempts-1]}})
			})
			if err != nil || time.Since(last) < 32*time.Second {
				t.Errorf("%v: %v, after a last wait of %s", waits, err, time.Since(last))
			}
		})
	}
}

func TestAnInterruptEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := Default().Do(ctx, func() error { cancel(); return ForStatus(errRefused, http.StatusBadGateway, nil) })
	if !errors.Is(err, context.Canceled) || !errors.Is(err, errRefused) {
		t.Errorf("got %v", err)
	}
}
