package apply

import (
	"net"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

func TestALinkThatStaysIsOneWarning(t *testing.T) {
	refusing := func(refusal error, wantRequests int) func(*scenario) {
		return func(s *scenario) {
			s.addLayers(s.a, 2*pool.MaxFailures-2)
			requests := 0
			s.onLink = func() error { requests++; return refusal }
			s.run()
			s.wantSuccess()
			if warned := s.result.Warned; len(warned) != 1 || !strings.Contains(warned[0].Err.Error(), "link(s) are left") || requests != wantRequests {
				s.t.Errorf("after %d requests, it warns of %v", requests, warned)
			}
		}
	}
	runScenarios(t, map[string]func(*scenario){
		"a 500 is not repeated":         refusing(errFlaky, 2*pool.MaxFailures),
		"a dead registry ends the step": refusing(&net.OpError{Op: "dial", Err: net.ErrClosed}, pool.MaxFailures),
	})
}

func TestAThrottledLinkIsTriedAgain(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){"once": func(s *scenario) {
		s.onLink = func() error {
			s.onLink = nil
			return &model.TransientError{Err: errFlaky.Err, Throttled: true}
		}
		s.run()
		s.wantSuccess()
		if len(s.result.Warned) > 0 {
			s.t.Error(s.result.Warned)
		}
	}})
}
