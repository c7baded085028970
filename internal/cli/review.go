package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/prune"
)

// sessionOptions checks a command's flags, and says what its session reviews.
type sessionOptions func(apply.Tuning) (session.Options, error)

func (a *app) open(optionsOf sessionOptions) (*session.Session, error) {
	options, err := optionsOf(a.tuning)
	if err != nil {
		return nil, err
	}
	options.Stdin = a.in
	return session.Open(options)
}

// review opens the screen, or runs headless.
func (a *app) review(ctx context.Context, f *flags.Run, options sessionOptions) error {
	if a.terminal && !f.Headless() {
		s, err := a.open(options)
		if err != nil {
			return err
		}
		return a.screen(ctx, s, f)
	}
	return a.monitored(f, func(outcome *report.RunSummary) error {
		s, err := a.open(options)
		if err != nil {
			return err
		}
		return a.headless(ctx, s, f, outcome)
	})
}

// load shows a line of progress, if there is a terminal for one.
func (a *app) load(ctx context.Context, s *session.Session) (*prune.Review, error) {
	line := a.newMeter()
	defer line.Clear()
	return s.Load(ctx, line.Loading())
}

// loadOnly loads a review for a command that changes nothing.
func (a *app) loadOnly(ctx context.Context, f *flags.Review) (*session.Session, *prune.Review, error) {
	s, err := a.open(f.Options)
	if err != nil {
		return nil, nil, err
	}
	review, err := a.load(ctx, s)
	return s, review, err
}

// monitored reports a run's outcome for logs and monitoring, however it ends.
func (a *app) monitored(f *flags.Run, run func(*report.RunSummary) error) error {
	if f.Metrics != "" {
		probe, err := os.CreateTemp(filepath.Dir(f.Metrics), ".prune-review-")
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		if err != nil {
			return fmt.Errorf("cannot write --metrics-file, so nothing was done: %w", err)
		}
	}
	outcome := report.RunSummary{Confirmed: f.Confirm, Started: time.Now()}
	err := run(&outcome)
	outcome.Duration, outcome.Success = time.Since(outcome.Started), err == nil
	if err != nil {
		outcome.Error = advice.Add(err).Error()
	}
	if f.Metrics != "" {
		err = errors.Join(err, report.WriteMetrics(f.Metrics, outcome))
	}
	if f.SummaryJSON {
		a.printLast = func() { _ = report.WriteRunSummary(a.errOut, outcome) }
	}
	return err
}
