package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// reasonsLevel is the --loglevel from which every reason is logged.
const reasonsLevel = 4

func (a *app) headless(ctx context.Context, s *session.Session, f *flags.Run, outcome *report.RunSummary) error {
	if !s.Offline() {
		outcome.Cluster = s.Cluster()
	}
	review, err := a.load(ctx, s)
	if err != nil {
		return err
	}
	if f.Target.Goal.Percent > 0 || f.Output == report.HTML || f.Output == report.Markdown {
		if f.Target, err = f.Target.WithCapacity(func() int64 { return s.Capacity(ctx) }); err != nil {
			return err
		}
	}
	outcome.Cluster, outcome.Plan = review.Snapshot().Cluster, review.Summary()
	a.warn(review.Warnings()...)
	if !f.Protect || !f.Confirm {
		a.warn(session.PrunerWarnings(review)...)
	}
	if f.Verbosity >= reasonsLevel {
		a.printReasons(review)
	}
	spared := s.Spared(review)
	a.printSpared(spared)
	outcome.Spared = len(spared)
	if f.Output != "" {
		if err := writePlan(a.out, s, f, review.Plan(), f.Output); err != nil {
			return fmt.Errorf("cannot write the plan, so nothing was deleted: %w", err)
		}
	}
	if !f.Confirm {
		return a.dryRun(ctx, s, f, review)
	}
	result, err := a.deleteHeadless(ctx, s, f, review)
	outcome.Done, outcome.Failed, outcome.RestartOwed = result.Counts, len(result.Failed), result.RestartOwed()
	outcome.Spared += len(result.Spared)
	return err
}

func (a *app) dryRun(ctx context.Context, s *session.Session, f *flags.Run, review *prune.Review) error {
	a.note("Dry run enabled - no modifications will be made. Add --confirm to remove images")
	if f.Output == "" {
		out := bufio.NewWriterSize(a.out, 64<<10)
		writeOpening(out, review.Policy())
		var counts model.Counts
		for event := range review.Deletions() {
			if f.SkipLinks && event.Step == model.StepLinks {
				continue
			}
			writeDeleted(out, event)
			counts.Add(event)
		}
		_, _ = fmt.Fprintln(out, text.Summary(counts))
		if err := out.Flush(); err != nil {
			return err
		}
	}
	a.printBytes(review, s.Measured(), f.Target.ToFree(review.Summary().StoredBytes))
	a.printPreflight(s.Preflight(ctx, review))
	if f.Protect {
		a.previewHolds(ctx, s)
	}
	// The plan is shown all the same, but the status foretells that of --confirm.
	return errors.Join(s.Obstacles(review)...)
}

func (a *app) deleteHeadless(ctx context.Context, s *session.Session, f *flags.Run, review *prune.Review) (model.Result, error) {
	return a.showRun(s, f.Output, review.Policy(), func(emit func(model.Event)) (model.Result, error) { return s.Run(ctx, review, emit) })
}

// showRun prints what a run deletes as it goes, and then its result.
func (a *app) showRun(s *session.Session, form report.Format, policy model.Policy, run func(emit func(model.Event)) (model.Result, error)) (model.Result, error) {
	outliveReader()
	lines, summary := a.out, a.out
	if form != "" {
		lines, summary = io.Discard, a.errOut
	}
	writeOpening(lines, policy)
	line := a.newMeter()
	progress := line.Deleting()
	shown := map[string]bool{}
	result, err := run(func(event model.Event) {
		// What recovery finds is found only once, so a kill must not lose it.
		if event.Kind == model.Warned && event.Step == model.StepCatchUp {
			shown[event.Err.Error()] = true
			line.Above(func() { a.printWarning(event) })
			return
		}
		if event.Kind == model.Deleted {
			line.Above(func() { writeDeleted(lines, event) })
		}
		if notice, ok := errors.AsType[session.Notice](event.Err); ok {
			line.Above(func() { a.note("%s", notice) })
		}
		progress(event)
	})
	line.Clear()
	rest := result
	rest.Warned = slices.DeleteFunc(slices.Clone(result.Warned), func(event model.Event) bool { return shown[event.Err.Error()] })
	a.printResult(rest, s.Measured(), summary)
	return result, err
}

func (a *app) printPreflight(pending []string, problems []error) {
	a.warn(pending...)
	for _, problem := range problems {
		if errors.Is(problem, context.DeadlineExceeded) {
			a.warn(fmt.Sprintf("with --confirm this run may fail: the registry was not reached in %s: %v", session.PreflightTime, advice.Add(problem)))
		} else {
			a.warn("with --confirm this run would fail: " + advice.Add(problem).Error())
		}
	}
}
