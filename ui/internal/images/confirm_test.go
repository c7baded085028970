package images

import (
	"context"
	"errors"
	"testing"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func TestTheCallerJudgesUnreadKinds(t *testing.T) {
	obstacles := []error{errors.New("tasks are unread")}
	d := openCluster(t, func(c *cluster, config *Config) {
		c.snapshot.Kinds = append(c.snapshot.Kinds, model.KindStatus{Resource: "tasks.tekton.dev", State: model.KindFailed})
		config.Obstacles = func(*prune.Review) []error { return obstacles }
		config.Skip = func(string) {}
	})
	d.deletes("")
	d.Sees("! tasks are unread ! Press K")
	d.Lacks("Cannot tell")
}

func TestYOnlyPutsBackWhileDeletingIsStopped(t *testing.T) {
	stopped := []error{errors.New("over the limit")}
	for name, c := range map[string]struct {
		obstacles  []error
		unfinished bool
		readOnly   string
		recovers   bool
		deletes    string
	}{
		"stopped":           {obstacles: stopped, unfinished: true, recovers: true},
		"not stopped":       {unfinished: true, deletes: policyDeletes},
		"no unfinished run": {obstacles: stopped},
		"read-only":         {obstacles: stopped, unfinished: true, readOnly: "--read-only is set"},
	} {
		t.Run(name, func(t *testing.T) {
			recovered := false
			d := openCluster(t, func(_ *cluster, config *Config) {
				config.ReadOnly = c.readOnly
				config.Obstacles = func(*prune.Review) []error { return c.obstacles }
				config.Unfinished = func() bool { return c.unfinished }
				config.Recover = func(context.Context, *prune.Review, func(model.Event)) (model.Result, error) {
					recovered = true
					return model.Result{}, nil
				}
			})
			if d.deletes(c.deletes); recovered != c.recovers {
				t.Errorf("recovered is %v:\n%s", recovered, d.App.View())
			}
		})
	}
}

func TestPuttingBackKeepsTheChangesAndTheFailure(t *testing.T) {
	var obstacles []error
	failure := errors.New("the registry answered 503")
	d := openCluster(t, func(_ *cluster, config *Config) {
		config.Obstacles = func(*prune.Review) []error { return obstacles }
		config.Unfinished = func() bool { return obstacles != nil }
		config.Delete = func(context.Context, *prune.Review, func(model.Event)) (model.Result, error) {
			obstacles = []error{failure}
			return model.Result{}, failure
		}
		config.Recover = func(context.Context, *prune.Review, func(model.Event)) (model.Result, error) {
			return model.Result{}, nil
		}
	})
	d.Press("space")
	d.Confirm()
	d.Press("x")
	d.Sees("y put back only")
	d.Confirm()
	d.Sees("Recovery of an unfinished run", "Nothing was deleted.")
	d.Press("q")
	d.Sees("not saved")
	if _, err := d.App.Outcome(); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
