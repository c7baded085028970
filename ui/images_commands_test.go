package ui

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestLongCommandIsContinuedForAShell(t *testing.T) {
	s := sheet{width: 40}
	s.command("prune-review restore --confirm 'my old runs/a.jsonl' --context=prod")
	var got []string
	for _, l := range s.lines {
		got = append(got, strings.TrimSpace(l[len(l)-1].text))
	}
	want := []string{`prune-review restore --confirm \`, `'my old runs/a.jsonl' \`, `--context=prod`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPauseAndResumeAppearAmongTheStages(t *testing.T) {
	progress := tally{stages: []stage{{step: model.StepLinks}, {step: model.StepBlobs}}}
	var got []model.Step
	want := []model.Step{model.StepLinks, model.StepPause, model.StepBlobs, model.StepResume}
	for _, step := range want {
		progress.add(model.Event{Step: step, Kind: model.Started}, time.Time{})
	}
	for _, s := range progress.stages {
		got = append(got, s.step)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
