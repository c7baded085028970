package apply

import (
	"sync"

	"github.com/prune-review/prune-review/internal/events"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
)

// reporter adds events up to a result, and passes them on one at a time.
type reporter struct {
	mu      sync.Mutex
	emit    func(model.Event)
	journal *journal.Writer
	result  model.Result
	// reportedSpared holds the subjects and digests that were reported as spared.
	reportedSpared map[string]bool
}

func (r *reporter) step(step model.Step, count int, do func() error) error {
	r.report(model.Event{Step: step, Kind: model.Started, Count: count})
	if err := do(); err != nil {
		return err
	}
	r.report(model.Event{Step: step, Kind: model.Ended})
	return nil
}

func (r *reporter) fail(step model.Step, subject string, err error) {
	r.report(model.Event{Step: step, Kind: model.Failed, Subject: subject, Err: err})
}

func (r *reporter) warn(step model.Step, err error) {
	r.report(model.Event{Step: step, Kind: model.Warned, Err: err})
}

// spare reports each thing once, though every catch-up finds it again.
// It leaves out an image whose revision it has reported.
func (r *reporter) spare(step model.Step, events []model.Event) {
	for _, event := range events {
		r.mu.Lock()
		known := r.reportedSpared[event.Subject] || event.Reason.Rule == model.RuleListed && r.reportedSpared[event.Digest.String()]
		r.reportedSpared[event.Subject], r.reportedSpared[event.Digest.String()] = true, true
		r.mu.Unlock()
		if !known {
			event.Step = step
			r.report(event)
		}
	}
}

func (r *reporter) report(event model.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	events.Record(&r.result, event)
	switch event.Kind {
	case model.Spared:
		r.journal.Append(journal.Record{Step: journal.StepSpared, Subject: event.Subject, Cause: string(event.Reason.Rule)})
	case model.Failed:
		r.journal.Append(journal.Record{Step: journal.StepFailed, Subject: event.Subject, Cause: event.Err.Error()})
	default:
	}
	r.emit(event)
}
