package cli

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/sandbox"
)

const trustedStateYAML = `{apiVersion: v1, kind: Namespace, metadata: {name: prune-review, labels: {prune-review/state: "true"}}}`

func (tr *trial) changeMachine() { tr.t.Setenv("XDG_STATE_HOME", tr.t.TempDir()) }

func (tr *trial) pastRuns(flags string) []history.Run {
	tr.t.Helper()
	var listed struct{ Runs []history.Run }
	fixture.Must(tr.t, json.Unmarshal([]byte(tr.run(0, "history -o json "+flags).out), &listed))
	return listed.Runs
}

func TestAPastRunHasTheKeysAndFiguresOfItsSummary(t *testing.T) {
	tr := newTrial(t)
	tr.AddYAML(trustedStateYAML)
	lines := strings.Split(strings.TrimSpace(tr.run(0, "images --confirm --summary-json").errOut), "\n")
	var want map[string]any
	fixture.Must(t, json.Unmarshal([]byte(lines[len(lines)-1]), &want))
	for _, machine := range []string{"the same", "another"} {
		var listed struct{ Runs []map[string]any }
		fixture.Must(t, json.Unmarshal([]byte(tr.run(0, "history -o json").out), &listed))
		if len(listed.Runs) != 1 || listed.Runs[0]["user"] != "admin" {
			t.Fatalf("on %s machine: %s", machine, tr.out)
		}
		got := listed.Runs[0]
		maps.DeleteFunc(got, func(key string, _ any) bool { return want[key] == nil })
		got["started"], got["seconds"] = want["started"], want["seconds"] // the summary's include the load
		fixture.Same(t, want, got)
		for _, format := range []string{"table", "json", "yaml", "csv", "markdown", "html"} {
			tr.run(0, "history last -o "+format).says(tr.a[7:19], tr.b[7:19], "older than the last 3")
			tr.run(0, "history -o "+format).says("admin", "deleted")
		}
		tr.changeMachine()
	}
	tr.run(1, "history 1999").says("there is no run")
}

func TestExplainSaysWhenWhoAndWhyOfWhatIsGone(t *testing.T) {
	cluster := sandbox.New(time.Now())
	gone := cluster.History(shopAPI+":commit-1", 1)[0]
	cluster.History(shopAPI+":latest", 1)
	tr := serveTrial(t, cluster)
	tr.write("policy.yaml", emptyPolicy+"rules: [{tags: ['commit-*'], keepTags: 0}]\n")
	tr.run(0, "images --confirm --policy policy.yaml")
	for _, ref := range []string{"shop/api:commit-1", "shop/api@" + gone, gone[7:19]} {
		tr.run(1, "explain "+ref).says(gone, "shop/api:commit-1", "deleted", " ago", "admin", "commit-*", "policy.yaml:3")
	}
	tr.run(1, "explain shop/api:commit-2").says("no known run removed")
}

func TestARunRecordsItselfOnlyInATrustedNamespace(t *testing.T) {
	for name, namespace := range map[string]string{"absent": "", "unlabelled": `{apiVersion: v1, kind: Namespace, metadata: {name: prune-review}}`} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			if namespace != "" {
				tr.AddYAML(namespace)
			}
			if tr.run(0, "images --confirm").gone(tr.a); len(tr.List("ConfigMap")) > 0 || strings.Contains(tr.errOut, "history") {
				t.Errorf("it wrote %v, and said %s", tr.List("ConfigMap"), tr.errOut)
			}
		})
	}
}

func TestARunUsesTheStateNamespaceThatItIsGiven(t *testing.T) {
	tr := newTrial(t)
	tr.AddYAML(strings.Replace(trustedStateYAML, "name: prune-review", "name: ops", 1))
	tr.run(0, "images --confirm --state-namespace ops")
	tr.changeMachine()
	fixture.Same(t, []int{0, 1}, []int{len(tr.pastRuns("")), len(tr.pastRuns("--state-namespace ops"))})
}

func TestARefusedRecordFailsNoRun(t *testing.T) {
	tr := newTrial(t)
	tr.AddYAML(trustedStateYAML)
	tr.server.Hook(func(r sandbox.Request) int {
		if r.Access.Resource == "configmaps" && r.Access.Verb == "create" {
			return http.StatusForbidden
		}
		return 0
	})
	tr.run(0, "images --confirm").gone(tr.a).says("other machines will not see this run")
}

func TestAFailedRunIsListedAndStaysUnfinished(t *testing.T) {
	tr := newTrial(t)
	tr.lateUser()
	tr.run(1, "images --confirm --journal run.jsonl")
	if runs := tr.pastRuns("--journal run.jsonl"); len(runs) != 1 || runs[0].Success || runs[0].Done.Images != 0 || !strings.Contains(runs[0].Error, "is forbidden") {
		t.Errorf("listed %+v", runs)
	}
	if strings.Contains(tr.read("run.jsonl"), `"step":"end"`) {
		t.Error("the summary finished the journal")
	}
}

func TestTheHistoryTabRestoresOneEntry(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "images --confirm --untag-only")
	images, _ := tr.screen()
	from := images.History.Detail(tr.ctx, images.History.List(tr.ctx).Runs[0], history.Search(tr.a))
	for _, confirm := range []bool{false, true} {
		before := len(tr.Revisions(shopAPI + ":latest"))
		done, err := images.History.Restore(tr.ctx, from, confirm)
		fixture.Must(t, err)
		fixture.Same(t, []string{"shop/api:latest@" + tr.a[7:19]}, done.Names)
		fixture.Same(t, 3, before)
	}
	fixture.Same(t, 4, len(tr.kept(tr.a).Revisions(shopAPI+":latest")))
}

func TestTheHistoryTabRestoresFromTheTrashOnAnotherMachine(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "images --confirm --trash 7d")
	tr.changeMachine()
	tr.run(0, "history").says("trashed", "2 can come back until")
	images, _ := tr.screen()
	from := images.History.Detail(tr.ctx, images.History.List(tr.ctx).Runs[0], history.Search(tr.a))
	done, err := images.History.Restore(tr.ctx, from, true)
	fixture.Must(t, err)
	fixture.Same(t, []string{"shop/api:latest@" + tr.a[7:19]}, done.Names)
	fixture.Same(t, 4, len(tr.kept(tr.a).Revisions(shopAPI+":latest")))
}

func TestSkipLinksDeletesAllElse(t *testing.T) {
	tr := newTrial(t)
	for _, line := range []string{"images --skip-links", "images --skip-links --confirm"} {
		if tr.run(0, line).says("deleted 2 image object"); strings.Contains(tr.out, "link") {
			t.Errorf("%s:\n%s", line, tr.out)
		}
	}
	tr.gone(tr.a, tr.b)
}

func TestKeepJournalsRemovesOnlyWhatCanRestoreNothing(t *testing.T) {
	tr := newTrial(t)
	journals := func() []string {
		paths, _ := filepath.Glob("prune-review/*.jsonl")
		return paths
	}
	age := func() {
		for _, path := range journals() {
			fixture.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-48*time.Hour)))
		}
	}
	for _, step := range []struct {
		flags string
		left  int
	}{
		{"--untag-only", 1},
		{"--untag-only --keep-journals 1d", 2}, // the first can restore
		{"--keep-journals 1d", 2},              // the second has nothing to restore
		{"", 3},
		{"--keep-journals 3d", 4},
		{"--keep-journals 1d", 1},
	} {
		age()
		if tr.run(0, "images --confirm "+step.flags); len(journals()) != step.left {
			t.Fatalf("after %q, want %d of %v", step.flags, step.left, journals())
		}
	}
}
