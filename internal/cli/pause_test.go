package cli

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/sandbox"
)

const pausedAnnotation = "prune-review/paused"

func newOperatorTrial(t *testing.T, setup sandbox.RegistrySetup) (*trial, *sandbox.Operator) {
	tr := newTrial(t)
	return tr, tr.server.RunOperator(setup)
}

// setConfig sets one field of the registry's Config.
func setConfig[T any](tr *trial, value T, path ...string) {
	tr.Edit(sandbox.RegistryConfig, "cluster", func(config *unstructured.Unstructured) {
		if err := unstructured.SetNestedField(config.Object, value, path...); err != nil {
			tr.t.Error(err)
		}
	})
}

func (tr *trial) leavePaused() {
	setConfig(tr, true, "spec", "readOnly")
	setConfig(tr, "a killed run", "metadata", "annotations", pausedAnnotation)
}

func (tr *trial) wantConfig(readOnly, marked bool) {
	tr.t.Helper()
	config := tr.Get(sandbox.RegistryConfig, "cluster")
	got, _, _ := unstructured.NestedBool(config.Object, "spec", "readOnly")
	if _, has := config.GetAnnotations()[pausedAnnotation]; got != readOnly || has != marked {
		tr.t.Errorf("readOnly is %v and the mark %v, want %v and %v", got, has, readOnly, marked)
	}
}

// loginWithout logs in as a user who may do all but one thing.
func (tr *trial) loginWithout(denied func(sandbox.Access) bool) {
	token := tr.server.AddUser("limited", func(a sandbox.Access) bool { return !denied(a) })
	if err := tr.server.WriteKubeconfig(tr.server.Kubeconfig, token); err != nil {
		tr.t.Fatal(err)
	}
}

func deletesBlob(r sandbox.Request) bool {
	return strings.HasPrefix(r.Path, "/admin/blobs/") && !strings.HasSuffix(r.Path, strings.Repeat("0", 64))
}

func survivors(old []string, registry *sandbox.Operator) []string {
	return slices.DeleteFunc(registry.Pods(), func(name string) bool { return !slices.Contains(old, name) })
}

func TestRestartReplacesOnePodAtATime(t *testing.T) {
	tr, registry := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 3})
	old := registry.Pods()
	tr.run(0, "images --confirm --restart-registry --summary-json").says("was restarted", `"restartOwed":false`).gone(tr.a)
	if left := survivors(old, registry); len(left) > 0 || registry.FewestReady() != 2 {
		t.Errorf("%v are left, and at worst %d pods were ready", left, registry.FewestReady())
	}
}

func TestRestartThatIsNotMade(t *testing.T) {
	for name, c := range map[string]struct {
		setup       sandbox.RegistrySetup
		flag        string
		mayNotEvict bool
		status      int
		says        string
		owed        bool
	}{
		"not asked for": {setup: sandbox.RegistrySetup{Replicas: 2}, says: "oc delete pod image-registry-2 ", owed: true},
		"lone replica":  {setup: sandbox.RegistrySetup{Replicas: 1}, flag: "--restart-registry", says: "needs no restart"},
		"lone emptyDir": {setup: sandbox.RegistrySetup{Replicas: 1, EmptyDir: true}, says: "needs no restart"},
		"emptyDir":      {setup: sandbox.RegistrySetup{Replicas: 2, EmptyDir: true}, flag: "--restart-registry", status: 1, says: "emptyDir", owed: true},
		"no right":      {setup: sandbox.RegistrySetup{Replicas: 2}, flag: "--restart-registry", mayNotEvict: true, status: 1, says: "rbac --restart-registry", owed: true},
	} {
		t.Run(name, func(t *testing.T) {
			tr, registry := newOperatorTrial(t, c.setup)
			tr.loginWithout(func(a sandbox.Access) bool { return c.mayNotEvict && a.Subresource == "eviction" })
			old := registry.Pods()
			tr.run(c.status, "images --confirm --summary-json --metrics-file m "+c.flag).says(c.says).gone(tr.a)
			if registry.FewestReady() != len(old) || c.setup.EmptyDir && strings.Contains(tr.errOut, "delete pod") {
				t.Errorf("a pod was evicted, or that was advised:\n%s", tr.errOut)
			}
			_, metric, _ := strings.Cut(tr.read("m"), "\nprune_review_restart_owed{")
			metric, _, _ = strings.Cut(metric, "\n")
			told := []bool{strings.Contains(tr.errOut, "still owed"), strings.Contains(tr.errOut, `"restartOwed":true`), strings.HasSuffix(metric, " 1")}
			if slices.Contains(told, !c.owed) {
				t.Errorf("the text, the JSON and the metric say %v of a restart being owed", told)
			}
		})
	}
}

func TestPauseCoversEveryBlobAndNoLink(t *testing.T) {
	tr, registry := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
	var lookedWhilePaused atomic.Bool
	tr.server.Hook(func(r sandbox.Request) int {
		paused := !registry.AcceptsPushes()
		switch {
		case r.Lists("replicasets") && paused:
			lookedWhilePaused.Store(true)
		case deletesBlob(r) && (!paused || !lookedWhilePaused.Load()):
			t.Errorf("%s: paused %v, looked since %v", r, paused, lookedWhilePaused.Load())
		case r.Method == http.MethodDelete && strings.HasPrefix(r.Path, "/v2/") && paused:
			t.Errorf("%s came after the pause", r)
		}
		return 0
	})
	tr.run(0, "images --confirm --pause-pushes --summary-json").says("layer link(s)", `"restartOwed":false`).gone(tr.a, tr.b).wantConfig(false, false)
	if !registry.AcceptsPushes() || len(registry.Pods()) != 2 {
		t.Errorf("it ended before the registry was writable: %v", registry.Pods())
	}
}

func TestPauseEndsHoweverTheRunDoes(t *testing.T) {
	for name, c := range map[string]struct {
		at      func(sandbox.Request) bool
		refusal int
		status  int
	}{
		"ctrl-c during the patch": {at: func(r sandbox.Request) bool { return r.Access.Verb == "patch" }, status: exitInterrupted},
		"ctrl-c among the blobs":  {at: deletesBlob, status: exitInterrupted},
		"blobs are refused":       {at: deletesBlob, refusal: http.StatusUnauthorized, status: exitError},
	} {
		t.Run(name, func(t *testing.T) {
			tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
			ctx, interrupt := context.WithCancel(tr.ctx)
			defer interrupt()
			tr.ctx = ctx
			tr.server.Hook(func(r sandbox.Request) int {
				if !c.at(r) {
					return 0
				}
				if c.refusal == 0 {
					interrupt()
				}
				return c.refusal
			})
			tr.run(c.status, "images --confirm --pause-pushes").wantConfig(false, false)
		})
	}
}

func TestPauseThatCannotBeEndedIsToldEvenAfterCtrlC(t *testing.T) {
	tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
	ctx, interrupt := context.WithCancel(tr.ctx)
	defer interrupt()
	tr.ctx = ctx
	tr.server.Hook(func(r sandbox.Request) int {
		if deletesBlob(r) {
			interrupt()
		}
		if r.Access.Resource == "configs" && r.Access.Verb == "patch" && ctx.Err() != nil {
			return http.StatusForbidden
		}
		return 0
	})
	tr.run(exitInterrupted, "images --confirm --pause-pushes").says("may still refuse pushes", "oc patch configs").wantConfig(true, true)
}

func TestNextRunEndsAnAbandonedPause(t *testing.T) {
	for flags, status := range map[string]int{"": 0, "--keep-tag-revisions=9": 0, "--untag-only": 0, "--pause-pushes": 0, "--abort-over=1%": 1} {
		t.Run(flags, func(t *testing.T) {
			tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
			tr.leavePaused()
			tr.run(status, "images "+flags).says("refuses pushes").untouched()
			tr.run(status, "images --confirm "+flags).says("writable again").wantConfig(false, false)
		})
	}
}

func TestAbandonedPauseThatMayNotBeEndedFailsTheRun(t *testing.T) {
	tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
	tr.leavePaused()
	tr.loginWithout(func(a sandbox.Access) bool { return a.Verb == "patch" })
	tr.run(1, "images --confirm").says("oc patch configs").gone(tr.a)
}

func TestRegistryThatAnotherMadeReadOnlyStaysSo(t *testing.T) {
	tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
	setConfig(tr, true, "spec", "readOnly")
	tr.run(0, "images --confirm --pause-pushes").gone(tr.a).wantConfig(true, false)
}

func TestPauseThatAnotherTookOverIsLeftAlone(t *testing.T) {
	tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
	tr.server.Hook(func(r sandbox.Request) int {
		if deletesBlob(r) {
			tr.leavePaused()
		}
		return 0
	})
	tr.run(0, "images --confirm --pause-pushes").says("somebody else ended the pause", "still owed").wantConfig(true, true)
}

func TestPauseIsRefusedBeforeAnyChange(t *testing.T) {
	for says, spoil := range map[string]func(*trial){
		"emptyDir":  func(tr *trial) { setConfig(tr, map[string]any{}, "spec", "storage", "emptyDir") },
		"Unmanaged": func(tr *trial) { setConfig(tr, "Unmanaged", "spec", "managementState") },
		"rbac --pause-pushes": func(tr *trial) {
			tr.loginWithout(func(a sandbox.Access) bool { return a.Verb == "patch" })
		},
	} {
		t.Run(says, func(t *testing.T) {
			tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 1})
			spoil(tr)
			tr.run(0, "images --pause-pushes").says("would fail", says).untouched()
			tr.run(1, "images --confirm --pause-pushes").says(says).kept(tr.a, tr.b).wantConfig(false, false)
		})
	}
}
