package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/internal/text"
)

func sortedLines(s string) []string { return slices.Sorted(strings.Lines(s)) }

func TestADryRunForetellsTheRun(t *testing.T) {
	tr := serveTrial(t, generate.Demo(time.Now(), 0))
	tr.run(0, "--prune-tags commit-* --keep-tags 3").says("Dry run enabled").untouched()
	promise, lines, stored, broken := tr.errOut, sortedLines(tr.out), tr.StoredBytes(), tr.Broken()
	tr.run(0, "images --prune-tags commit-* --keep-tags 3 --confirm").says("Journal: ", "restart of the registry is still owed").gone()
	// The links of copied tags never existed.
	isLink := func(line string) bool { return strings.Contains(line, " link") }
	if diff := cmp.Diff(slices.DeleteFunc(lines, isLink), slices.DeleteFunc(sortedLines(tr.out), isLink)); diff != "" {
		t.Error(diff)
	}
	if freed := text.Size(stored - tr.StoredBytes()); !strings.Contains(promise, "frees about "+freed) {
		t.Errorf("it freed %s after it said:\n%s", freed, promise)
	}
	for revision, why := range tr.Broken() {
		if broken[revision] == "" {
			t.Errorf("it broke %s: %s", revision, why)
		}
	}
}

func TestAStatefulSetScaledToZeroKeepsItsImage(t *testing.T) {
	tr := newTrial(t)
	tr.Workload("StatefulSet", "billing/ledger", sandbox.Ref(shopAPI, tr.a))
	tr.run(0, "images --confirm").kept(tr.a).gone(tr.b)
	tr.run(0, "explain "+tr.a[7:19]).says("in use", "statefulset/ledger in billing", "spec.template.spec.containers[0].image", "overruled")
}

func TestBadInputChangesNothing(t *testing.T) {
	tr := newTrial(t)
	tr.write("notes.txt", "my notes\n")
	for flags, want := range map[string]string{
		"--keep-tag-revisions=-1":                        "greater than or equal to 0",
		"--keep-younger-than=3":                          "not a duration",
		"--prune-over-size-limit --keep-younger-than=1h": "cannot be specified with",
		"--prune-tags=a*":                                "needs --keep-tags",
		"--keep-tags=1":                                  "need --prune-tags",
		"--exclude=shop/api:latest":                      "can match no stream",
		"--include=shop/[":                               "not a pattern",
		"--namespace=":                                   "every namespace",
		"--read-only":                                    "cannot be specified with",
		"--from=notes.txt":                               "cannot delete",
		"--scan=some":                                    "neither all nor workloads",
		"--abort-over=39%":                               "removes 2 of 5",
		"--abort-over=1Ki":                               "over --abort-over",
		"--policy=absent.yaml":                           "absent.yaml",
		"--policy=":                                      "it is empty",
		"--policy=a.yaml --policy=b.yaml":                "takes one value",
		"--from=":                                        "it is empty",
		"--also-context=":                                "is empty",
		"--policy=cluster":                               "ImagePruner",
		"--in-use=absent.txt":                            "absent.txt",
		"--also-context=absent":                          "absent",
		"--kubeconfig=absent":                            "absent",
		"--token=expired":                                "oc login",
		"--journal=absent/run.jsonl":                     "nothing was deleted",
		"--journal=notes.txt":                            "is not a journal",
		"--metrics-file=absent/m.prom":                   "nothing was done",
		"stray":                                          "no arguments are allowed",
	} {
		tr.run(1, "images --confirm "+flags).says(want).untouched()
	}
	tr.run(0, "images --confirm --prune-over-size-limit=false").says("prunes nothing").kept(tr.a)
	tr.run(1, "imgaes").says("did you mean images")
}

func TestAnEmptyCluster(t *testing.T) {
	serveTrial(t, sandbox.New(time.Now())).run(0, "images").says("no images", "Summary: deleted 0 objects")
}

func TestAnUnreadableKindBlocksDeletion(t *testing.T) {
	tr := newTrial(t)
	tr.Define("tekton.dev/v1", "Task", sandbox.Namespaced)
	tr.server.SetDown("tekton.dev", true)
	tr.run(1, "images --confirm").says("tekton.dev", "--skip-kind", "--scan", "rbac").untouched()
	tr.run(1, "images -o table").says(tr.a[7:19])
	tr.run(0, "images --confirm --skip-kind=*.tekton.dev").gone(tr.a)
}

// atFirst calls act before the first request that matches is served.
func (tr *trial) atFirst(matches func(sandbox.Request) bool, act func()) {
	var once sync.Once
	tr.server.Hook(func(r sandbox.Request) int {
		if matches(r) {
			once.Do(act)
		}
		return 0
	})
}

func editsAStream(r sandbox.Request) bool { return r.Method == http.MethodPut }

func TestAUserThatArrivesBeforeTheBlobsGoIsSpared(t *testing.T) {
	for name, moment := range map[string]func(sandbox.Request) bool{
		"during the edit":  editsAStream,
		"during the links": func(r sandbox.Request) bool { return r.Writes() && strings.HasPrefix(r.Path, "/v2/") },
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.atFirst(moment, func() { tr.Workload("Job", "ops/late", sandbox.Ref(shopAPI, tr.a)) })
			tr.run(0, "images --confirm").says("Spared shop/api:latest@"+tr.a[7:19], "job/late", "deleted 1 image stream tag item").kept(tr.a).gone(tr.b)
		})
	}
}

func TestAPinThatArrivesDuringTheRunHolds(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", emptyPolicy)
	tr.atFirst(editsAStream, func() { tr.write("policy.yaml", pinning(tr.a)) })
	tr.run(0, "images --confirm --policy policy.yaml").says("Spared", "objection").kept(tr.a).gone(tr.b)
}

func TestTheNextRunMendsAnInterruptedOne(t *testing.T) {
	tr := newTrial(t)
	var interrupt context.CancelFunc
	tr.ctx, interrupt = context.WithCancel(t.Context())
	defer interrupt()
	tr.atFirst(editsAStream, func() { tr.Workload("Job", "ops/late", sandbox.Ref(shopAPI, tr.a)); interrupt() })
	tr.run(130, "images --confirm").says("Journal: ", "run it again soon")
	if tr.WhyUnpullable(shopAPI, tr.a) == "" {
		t.Fatal("the interrupt came too early to test anything")
	}
	tr.ctx = t.Context()
	tr.run(0, "images --confirm").says("put back 1 revision").kept(tr.a).gone(tr.b)
}

func TestNoBlobGoesUnwatched(t *testing.T) {
	tr := newTrial(t)
	tr.server.Hook(func(r sandbox.Request) int {
		if r.Query.Has("watch") {
			return http.StatusForbidden
		}
		return 0
	})
	stored := tr.StoredBytes()
	if tr.run(1, "images --confirm").says("cannot watch"); tr.StoredBytes() != stored {
		t.Error("it deleted blobs")
	}
}

func TestNoImageBodyIsReadTwice(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "images --confirm")
	bodies := slices.DeleteFunc(tr.server.Requests(), func(r sandbox.Request) bool {
		return r.Method != http.MethodGet || r.Access.Group != "image.openshift.io" || r.Access.Resource != "images" || r.Query.Has("watch") || r.MetadataOnly()
	})
	if len(bodies) != 1 {
		t.Errorf("it read Images with %v", bodies)
	}
}

func TestUsersElsewhere(t *testing.T) {
	t.Run("standard input", func(t *testing.T) {
		tr := newTrial(t)
		tr.stdin = "kind: Pod\napiVersion: v1\nmetadata: {name: p}\nspec: {containers: [{image: \"" + sandbox.Ref(shopAPI, tr.a) + "\"}]}\n"
		tr.run(0, "images --confirm --in-use -").kept(tr.a).gone(tr.b)
	})
	t.Run("another context", func(t *testing.T) {
		tr := newTrial(t)
		edge := sandbox.New(time.Now())
		edge.Uninstall("image.openshift.io")
		edge.Workload("DaemonSet", "stores/till", "route.example/shop/api@"+tr.a)
		tr.write("edge", strings.ReplaceAll(tr.read(sandbox.Serve(t, edge, sandbox.Options{}).Kubeconfig), ": sandbox", ": edge"))
		t.Setenv("KUBECONFIG", tr.server.Kubeconfig+string(filepath.ListSeparator)+"edge")
		tr.run(0, "explain --also-context edge "+tr.a).says("daemonset/till in stores (edge)")
		tr.run(0, "images --confirm --also-context edge").kept(tr.a).gone(tr.b)
	})
}

func TestAnUnattendedRunReportsItself(t *testing.T) {
	tr := newTrial(t)
	for _, c := range []struct {
		status int
		flags  string
	}{{1, "--abort-over=1"}, {0, ""}} {
		tr.run(c.status, "images --confirm --summary-json --metrics-file m.prom "+c.flags)
		lines := slices.Collect(strings.Lines(tr.errOut))
		var summary struct{ Success bool }
		if err := json.Unmarshal([]byte(lines[len(lines)-1]), &summary); err != nil || summary.Success != (c.status == 0) {
			t.Errorf("the last line is %q: %v", lines[len(lines)-1], err)
		}
		if want := fmt.Sprintf("prune_review_success{server=%q} %d\n", tr.server.URL, 1-c.status); !strings.Contains(tr.read("m.prom"), want) {
			t.Errorf("the metrics lack %q:\n%s", want, tr.read("m.prom"))
		}
	}
}

func TestProgramName(t *testing.T) {
	for _, c := range [][3]string{
		{"/usr/bin/prune-review", "/usr/bin/oc", "prune-review"},
		{"/usr/bin/oc-prune_review.exe", "", "oc prune-review"},
		{"/usr/bin/kubectl-prune_review", "/usr/bin/kubectl", "kubectl prune-review"},
		{"/usr/bin/kubectl-prune_review", "/usr/bin/oc", "oc prune-review"},
	} {
		if got := programName(c[0], c[1]); got != c[2] {
			t.Errorf("%s from %s is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
