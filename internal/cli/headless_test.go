package cli

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
)

func TestWhatRecoveryFindsIsPrintedAtOnceAndOnlyOnce(t *testing.T) {
	var errOut strings.Builder
	a := &app{out: io.Discard, errOut: &errOut}
	warning := model.Event{Step: model.StepCatchUp, Kind: model.Warned, Err: errors.New("shop/api may be broken")}
	_, err := a.showRun(&session.Session{}, "", model.DefaultPolicy(), func(emit func(model.Event)) (model.Result, error) {
		emit(warning)
		if !strings.Contains(errOut.String(), "may be broken") {
			t.Error("a kill at this point would lose the warning")
		}
		return model.Result{Warned: []model.Event{warning}}, nil
	})
	if err != nil || strings.Count(errOut.String(), "may be broken") != 1 {
		t.Errorf("%v, and it printed:\n%s", err, &errOut)
	}
}
