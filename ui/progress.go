package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// gauge takes the place of the plan's in the header.
func (r *run) gauge() (left, right line) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	done, todo := r.requests()
	left = line{strong.of("Deleted"), gap(gutter), accent.of(bar(20, int64(done), int64(done+todo)))}
	if r.toFree > 0 {
		left = line{
			plain.of("Freed "), strong.of(text.Size(r.freed)), plain.of(" of " + text.Size(r.toFree)),
			gap(gutter), accent.of(bar(20, r.freed, r.toFree)),
		}
	}
	if !r.ended.IsZero() {
		return left, line{plain.of("took " + r.ended.Sub(r.began).Round(100*time.Millisecond).String())}
	}
	if estimate, ok := r.estimate(r.app.clock.now()); ok {
		right = line{plain.of("about " + text.Age(max(estimate, time.Second)) + " left")}
	}
	return left, right
}

func (r *run) writeProgress(s *sheet) {
	const latest = 20 // the result lists them all
	last := func(events []model.Event) []model.Event { return events[max(0, len(events)-latest):] }
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.writeStages(s)
	writeEvents(s, "Failed", len(r.failed), last(r.failed))
	writeEvents(s, "Spared", len(r.spared), last(r.spared))
	writeEvents(s, "Warnings", len(r.warned), last(r.warned))
}

func (r *run) writeResult(s *sheet) {
	s.skip()
	if errors.Is(r.err, context.Canceled) {
		s.say(caution, "You stopped it. Nothing is broken, and a later run finishes the job.")
	} else if r.err != nil {
		s.flag(danger, r.err.Error())
	}
	r.deletion.report(s, r.result)
	if r.result.Journal != "" {
		s.skip()
		s.hang(line{gap(margin), strong.of(r.deletion.record), gap(gutter)}, plain, r.result.Journal)
	}
	writeEvents(s, "Failed", len(r.result.Failed), r.result.Failed)
	writeEvents(s, "Spared", len(r.result.Spared), r.result.Spared)
	r.writeStages(s)
	writeEvents(s, "Warnings", len(r.result.Warned), r.result.Warned)
}

func (r *run) writeStages(s *sheet) {
	var rows []line
	next := slices.IndexFunc(r.stages, func(s stage) bool { return !s.ended })
	for i, stage := range r.stages {
		state, progress, count := plain.of(""), "", ""
		switch {
		case stage.failed > 0 && (stage.ended || !r.ended.IsZero()):
			state = danger.of("fail")
		case stage.ended:
			state = good.of("done")
		case (stage.started || i == next) && r.ended.IsZero():
			state = accent.of(r.app.spinner())
		}
		if stage.cost > 0 {
			progress = bar(min(20, s.width/8), int64(stage.done), int64(stage.total))
			count = text.Number(stage.done) + " of " + text.Number(stage.total)
		}
		rows = append(rows, line{state.fit(4, false), plain.of(text.Step(stage.step)), accent.of(progress), plain.of(count), stage.exceptions()})
	}
	s.skip()
	s.grid("lllrl", rows)
}

func (s stage) exceptions() span {
	switch {
	case s.failed > 0:
		return danger.of(text.Number(s.failed) + " failed")
	case s.spared > 0:
		return caution.of(text.Number(s.spared) + " spared")
	}
	return span{}
}

func writeEvents(s *sheet, title string, count int, events []model.Event) {
	if count == 0 {
		return
	}
	s.heading(fmt.Sprintf("%s (%s)", title, text.Number(count)))
	rows := make([]line, len(events))
	for i, event := range events {
		rows[i] = line{plain.of(event.Subject), plain.of(why(event))}
	}
	if slices.ContainsFunc(events, func(e model.Event) bool { return e.Subject != "" }) {
		s.grid("ll", rows)
		return
	}
	for _, event := range events {
		s.item(plain, why(event))
	}
}

func why(event model.Event) string {
	if event.Err != nil {
		return event.Err.Error()
	}
	return text.Reason(event.Reason)
}
