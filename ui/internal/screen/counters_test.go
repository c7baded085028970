package screen

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestPauseAndResumeAppearAmongTheStages(t *testing.T) {
	progress := counters{stages: []Stage{{Step: model.StepLinks}, {Step: model.StepBlobs}}}
	var got []model.Step
	want := []model.Step{model.StepLinks, model.StepPause, model.StepBlobs, model.StepResume}
	for _, step := range want {
		progress.add(model.Event{Step: step, Kind: model.Started}, time.Time{})
	}
	for _, s := range progress.stages {
		got = append(got, s.Step)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
