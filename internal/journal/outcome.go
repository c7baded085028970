package journal

import (
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Reason is the reason for some revisions of a removal, which follow one another.
type Reason struct {
	history.Why
	Revisions int `json:"revisions"`
}

// Outcome is the summary in a run's last line.
type Outcome struct {
	history.Run
	// Removals counts the run's remove lines, so that a reader can stop after them.
	Removals int `json:"removals"`
}

// Describe tells the writer which review the run carries out, so that it records
// the reason for each removal. Call it before the first one.
func (w *Writer) Describe(review *prune.Review) {
	w.reasons, w.outcome.Plan = history.NewReasons(review), review.Summary()
	if review.Policy().UntagOnly {
		w.outcome.Action = history.Untagged
	}
}

// Reasons returns the reason for each revision of a removal, or nil if no review was described.
func (w *Writer) Reasons(removal model.Removal) []history.Why {
	if w.reasons == nil {
		return nil
	}
	return w.reasons.For(removal)
}

// ForgetReasons frees their memory after the last removal. Call it when nothing else writes.
func (w *Writer) ForgetReasons() { w.reasons = nil }

func (w *Writer) foldedReasons(removal model.Removal) (reasons []Reason) {
	for _, why := range w.Reasons(removal) {
		if len(reasons) == 0 || reasons[len(reasons)-1].Why != why {
			reasons = append(reasons, Reason{Why: why})
		}
		reasons[len(reasons)-1].Revisions++
	}
	return reasons
}

// Conclude writes the run's summary as its last line, and returns it. It does
// not change whether the journal is finished. Call it when nothing else writes.
func (w *Writer) Conclude(result model.Result, failure error) (history.Run, error) {
	now := time.Now().UTC()
	outcome := w.outcome
	outcome.Seconds = float64(now.Sub(outcome.Started).Milliseconds()) / 1000
	outcome.Done, outcome.RestartOwed = history.Counts(result.Counts), result.RestartOwed()
	outcome.Spared, outcome.Failed, outcome.Success = len(result.Spared), len(result.Failed), failure == nil
	if result.Trashed > 0 {
		outcome.Action, outcome.TrashUntil = history.Trashed, result.TrashedUntil.UTC().Truncate(time.Second)
	}
	if failure != nil {
		outcome.Error = fmt.Sprintf("%.400s", failure) // the line must fit in firstAndLast's window
	}
	record := Record{Step: stepEnd, Time: now, Outcome: &outcome}
	if w.lastStep != stepEnd {
		record = Record{Step: StepFailed, Subject: "run", Cause: errUnfinished, Outcome: &outcome}
	}
	err := w.Commit(record)
	outcome.Journal = w.Path()
	return outcome.Run, err
}
