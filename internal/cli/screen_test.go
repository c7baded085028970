package cli

import (
	"net/http"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui"
)

// screen returns the functions that the screen gets for these flags, and its first review.
func (tr *trial) screen(args ...string) (ui.Images, *prune.Review) {
	tr.t.Helper()
	var f flags.Review
	var cmd cobra.Command
	cmd.SetContext(tr.ctx)
	f.Run.Register(&cmd)
	f.Connection.Register(&cmd)
	if err := cmd.ParseFlags(args); err != nil {
		tr.t.Fatal(err)
	}
	a := &app{tuning: quickTuning(), invocation: invocationOf("oc prune-review", cmd.Flags())}
	s, err := a.open(f.Options)
	if err != nil {
		tr.t.Fatal(err)
	}
	images := a.screenOf(tr.ctx, s, &f.Run)
	review, err := images.Load(tr.ctx, nil)
	if err != nil {
		tr.t.Fatal(err)
	}
	return images, review
}

func ignoreEvent(model.Event) {}

func TestTheScreenRecoversARunWhateverStopsDeleting(t *testing.T) {
	for _, obstacle := range []string{"an unread kind", "a refusing registry", "none"} {
		t.Run(obstacle, func(t *testing.T) {
			tr := newTrial(t)
			down := tr.lateUser()
			tr.run(exitError, "images --confirm")
			tr.deploy(tr.b)
			unneeded := tr.History("shop/other:latest", 5)[0]
			down.Store(obstacle == "an unread kind")
			tr.server.Hook(func(r sandbox.Request) int {
				if obstacle == "a refusing registry" && r.Service == sandbox.Registry {
					return http.StatusForbidden
				}
				return 0
			})
			images, review := tr.screen()
			stopped := len(images.Obstacles(review)) > 0 || images.CheckRegistry(tr.ctx, review.Snapshot()) != nil
			if stopped != (obstacle != "none") || !images.Unfinished() || tr.WhyUnpullable(shopAPI, tr.b) == "" {
				t.Fatalf("stopped: %t; unfinished: %t", stopped, images.Unfinished())
			}
			if _, err := images.Recover(tr.ctx, review, ignoreEvent); err != nil {
				t.Error(err)
			}
			tr.kept(tr.a, tr.b)
			if why := tr.WhyUnpullable("shop/other", unneeded); why != "" {
				t.Errorf("recovering deleted something: %s", why)
			}
		})
	}
}

func TestTheScreenHasTheGatesAndTheAdviceOfAHeadlessRun(t *testing.T) {
	tr := newTrial(t)
	tr.Define("acme.example/v1", "Widget", sandbox.Namespaced)
	tr.loginWithout(func(a sandbox.Access) bool { return a.Group == "acme.example" })
	images, review := tr.screen("--abort-over=1Ki")
	obstacles := images.Obstacles(review)
	_, refusal := images.Delete(tr.ctx, review, ignoreEvent)
	if len(obstacles) != 2 || refusal == nil || refusal.Error() != obstacles[0].Error()+"\n"+obstacles[1].Error() {
		t.Fatalf("the obstacles are %v, and the refusal is %v", obstacles, refusal)
	}
	tr.run(exitError, "images --abort-over=1Ki").says("--skip-kind=widgets.acme.example", "raise --abort-over").untouched()
	if want := strings.ReplaceAll(tr.errOut, "`prune-review", "`oc prune-review"); !strings.HasSuffix(want, "error: "+refusal.Error()+"\n") {
		t.Errorf("the screen says:\n%v\nand the command:\n%s", refusal, want)
	}

	images.Skip("widgets.acme.example")
	snapshot, err := images.Reload(tr.ctx, review.Snapshot(), nil)
	if err != nil || len(images.Obstacles(review.WithSnapshot(snapshot))) != 1 {
		t.Errorf("the skipped kind still counts, or the reload failed: %v", err)
	}
}

func TestARunLetsGoOfTheReviewedSnapshot(t *testing.T) {
	tr := newTrial(t)
	images, review := tr.screen()
	reviewed, checked := weak.Make(review.Snapshot()), false
	_, err := images.Delete(tr.ctx, review, func(event model.Event) {
		if event.Step == model.StepBlobs && event.Kind == model.Deleted && !checked {
			checked = true
			if runtime.GC(); reviewed.Value() != nil {
				t.Error("it is still held while blobs are deleted")
			}
		}
	})
	if err != nil || !checked {
		t.Errorf("no blob was deleted: %v", err)
	}
}
