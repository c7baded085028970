package screen

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// gauge returns the progress line that replaces the plan's in the header.
func (r *run) gauge() (left, right layout.Line) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	done, todo := r.requests()
	label := "Deleted"
	if r.deletion.ToTrash {
		label = "To the trash"
	}
	left = layout.Line{layout.Strong.Of(label), layout.Gap(layout.Gutter), layout.Accent.Of(layout.Bar(20, int64(done), int64(done+todo)))}
	if r.toFree > 0 {
		left = layout.Line{
			layout.Plain.Of("Freed "), layout.Strong.Of(text.Size(r.freed)), layout.Plain.Of(" of " + text.Size(r.toFree)),
			layout.Gap(layout.Gutter), layout.Accent.Of(layout.Bar(20, r.freed, r.toFree)),
		}
	}
	if !r.ended.IsZero() {
		return left, layout.Line{layout.Plain.Of("took " + r.ended.Sub(r.began).Round(100*time.Millisecond).String())}
	}
	if estimate, ok := r.estimate(r.app.Clock.Now()); ok {
		right = layout.Line{layout.Plain.Of("about " + text.Age(max(estimate, time.Second)) + " left")}
	}
	return left, right
}

func (r *run) writeProgress(s *layout.Block) {
	const latest = 20 // the result lists them all
	last := func(events []model.Event) []model.Event { return events[max(0, len(events)-latest):] }
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.writeStages(s)
	writeEvents(s, "Failed", len(r.failed), last(r.failed))
	writeEvents(s, "Spared", len(r.spared), last(r.spared))
	writeEvents(s, "Warnings", len(r.warned), last(r.warned))
}

func (r *run) writeResult(s *layout.Block) {
	s.BlankLine()
	if errors.Is(r.err, context.Canceled) {
		s.Paragraph(layout.Caution, "You stopped it. Nothing is broken, and a later run finishes the job.")
	} else if r.err != nil {
		s.Alert(layout.Danger, r.err.Error())
	}
	r.deletion.Report(s, r.result, r.stages)
	if r.result.Journal != "" {
		s.BlankLine()
		s.Labelled(layout.Strong.Of(r.deletion.JournalLabel), layout.Plain, r.result.Journal)
	}
	writeEvents(s, "Failed", len(r.result.Failed), r.result.Failed)
	writeEvents(s, "Spared", len(r.result.Spared), r.result.Spared)
	r.writeStages(s)
	writeEvents(s, "Warnings", len(r.result.Warned), r.result.Warned)
}

func (r *run) writeStages(s *layout.Block) {
	var rows []layout.Line
	next := slices.IndexFunc(r.stages, func(s Stage) bool { return !s.ended })
	for i, stage := range r.stages {
		state, progress, count := layout.Plain.Of(""), "", ""
		switch {
		case stage.failed > 0 && (stage.ended || !r.ended.IsZero()):
			state = layout.Danger.Of("fail")
		case stage.ended:
			state = layout.Good.Of("done")
		case (stage.started || i == next) && r.ended.IsZero():
			state = layout.Accent.Of(r.app.spinner())
		}
		if stage.Cost > 0 {
			progress = layout.Bar(min(20, s.Width/8), int64(stage.Done), int64(stage.Total))
			count = text.Number(stage.Done) + " of " + text.Number(stage.Total)
		}
		rows = append(rows, layout.Line{state.Fit(4, false), layout.Plain.Of(text.Step(stage.Step)), layout.Accent.Of(progress), layout.Plain.Of(count), stage.exceptions()})
	}
	s.BlankLine()
	s.Grid("lllrl", rows)
}

func (s Stage) exceptions() layout.Span {
	switch {
	case s.failed > 0:
		return layout.Danger.Of(text.Number(s.failed) + " failed")
	case s.spared > 0:
		return layout.Caution.Of(text.Number(s.spared) + " spared")
	}
	return layout.Span{}
}

func writeEvents(s *layout.Block, title string, count int, events []model.Event) {
	if count == 0 {
		return
	}
	s.Heading(title + " (" + text.Number(count) + ")")
	rows := make([]layout.Line, len(events))
	for i, event := range events {
		rows[i] = layout.Line{layout.Plain.Of(event.Subject), layout.Plain.Of(why(event))}
	}
	if slices.ContainsFunc(events, func(e model.Event) bool { return e.Subject != "" }) {
		s.Grid("ll", rows)
		return
	}
	for _, event := range events {
		s.Item(layout.Plain, why(event))
	}
}

func why(event model.Event) string {
	if event.Err != nil {
		return event.Err.Error()
	}
	return text.Reason(event.Reason)
}
