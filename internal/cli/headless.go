package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const reasonsLevel = 4

// monitored reports a run's outcome for logs and monitoring, however it ends.
func (a *app) monitored(f runFlags, run func(*report.RunSummary) error) error {
	if f.metrics != "" {
		probe, err := os.CreateTemp(filepath.Dir(f.metrics), ".prune-review-")
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		if err != nil {
			return fmt.Errorf("cannot write --metrics-file, so nothing was done: %w", err)
		}
	}
	outcome := report.RunSummary{Confirmed: f.confirm, Started: time.Now()}
	err := run(&outcome)
	if outcome.Duration, outcome.Success = time.Since(outcome.Started), err == nil; err != nil {
		outcome.Error = advice.Add(err).Error()
	}
	if f.metrics != "" {
		err = errors.Join(err, report.WriteMetrics(f.metrics, outcome))
	}
	if f.summaryJSON {
		a.lastWords = func() { _ = report.WriteRunSummary(a.errOut, outcome) }
	}
	return err
}

func (s *session) headless(ctx context.Context, outcome *report.RunSummary) error {
	if s.source.client != nil {
		outcome.Cluster = s.source.client.Cluster()
	}
	review, err := s.loadShowing(ctx)
	if err != nil {
		return err
	}
	outcome.Cluster, outcome.Plan = review.Snapshot().Cluster, review.Summary()
	s.warn(review.Warnings()...)
	s.warn(prunerWarnings(review)...)
	s.logReasons(review)
	if s.saved != nil {
		spared := review.Spared()
		s.tellSpared(spared)
		outcome.Spared = len(spared)
	}
	if s.output != "" {
		if err := report.WritePlan(s.out, s.withInputs(review.Plan()), s.output); err != nil {
			return fmt.Errorf("cannot write the plan, so nothing was deleted: %w", err)
		}
	}
	if !s.confirm {
		return s.dryRun(ctx, review)
	}
	result, err := s.deleteHeadless(ctx, review)
	outcome.Done, outcome.Failed, outcome.RestartOwed = result.Counts, len(result.Failed), result.RestartOwed()
	outcome.Spared += len(result.Spared)
	return err
}

func (s *session) dryRun(ctx context.Context, review *prune.Review) error {
	s.note("Dry run enabled - no modifications will be made. Add --confirm to remove images")
	if s.output == "" {
		out := bufio.NewWriterSize(s.out, 64<<10)
		writeOpening(out, review.Policy())
		var counts model.Counts
		for event := range review.Deletions() {
			writeDeleted(out, event)
			counts.Add(event)
		}
		_, _ = fmt.Fprintln(out, text.Summary(counts))
		if err := out.Flush(); err != nil {
			return err
		}
	}
	s.tellBytes(review)
	s.preflight(ctx, review)
	// The plan is shown all the same, but the status foretells that of --confirm.
	return errors.Join(requireComplete(review.Snapshot()), s.abortOver.refuse(review.Loss()))
}

func (s *session) deleteHeadless(ctx context.Context, review *prune.Review) (model.Result, error) {
	outliveReader()
	lines, summary := s.out, s.out
	if s.output != "" {
		lines, summary = io.Discard, s.errOut
	}
	writeOpening(lines, review.Policy())
	meter := s.newMeter()
	progress := meter.deleting()
	result, err := s.carryOut(ctx, review, func(event model.Event) {
		if event.Kind == model.Deleted {
			meter.above(func() { writeDeleted(lines, event) })
		}
		if notice, ok := errors.AsType[waitNotice](event.Err); ok {
			meter.above(func() { s.note("%s", notice) })
		}
		progress(event)
	})
	meter.clear()
	s.tellResult(result, summary)
	return result, err
}

func (s *session) tellBytes(review *prune.Review) {
	plan := review.Summary()
	if review.Len() == 0 {
		s.note("The cluster has no images.")
		return
	}
	s.note("The plan frees %s of %s, and removes %s of %s.", text.Size(plan.FreedBytes), text.Size(plan.StoredBytes),
		text.Number(plan.DeleteRevisions), text.Count(plan.Revisions, "revision"))
	if plan.ImportedBytes > 0 {
		s.note("Imported images free up to %s more, if they were pulled through.", text.Size(plan.ImportedBytes))
	}
	switch short := int64(s.goal) - plan.FreedBytes; {
	case s.goal == 0:
	case short > 0:
		s.note("That is %s short of the goal of %s. What stays:", text.Size(short), text.Size(int64(s.goal)))
		for _, kept := range review.KeptBytes() {
			s.note("  %10s  %s", text.Size(kept.Bytes), text.Label(kept.Rule))
		}
	default:
		s.note("That reaches the goal of %s.", text.Size(int64(s.goal)))
	}
}

func (s *session) logReasons(review *prune.Review) {
	for e := prune.Entry(0); s.verbosity >= reasonsLevel && int(e) < review.Len(); e++ {
		row := review.Row(e)
		s.note("%s %s %s: %s", row.Verdict, text.Revision(row.Stream, row.Tag, row.Position, row.Digest), row.Digest, text.Why(review.Reasons(e)))
	}
}
