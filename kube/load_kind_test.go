package kube

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

func warns(s *model.Snapshot, words string) bool {
	return slices.ContainsFunc(s.Warnings, func(warning string) bool { return strings.Contains(warning, words) })
}

func TestAKindIsReadAtTheVersionThatNeedsNoConversion(t *testing.T) {
	for status, wantRead := range map[int]bool{http.StatusInternalServerError: true, http.StatusServiceUnavailable: false} {
		c, _ := shopCluster()
		c.Define("tekton.dev/v2", "Task", sandbox.Namespaced)
		c.Define("tekton.dev/v3", "Task", sandbox.Namespaced)
		client, s := serveCluster(t, c, sandbox.Options{})
		failing(func(r sandbox.Request) bool { return r.Lists("tasks") && r.Access.Version != "v1" }, status)(s)
		got := mustLoad(t, client, Scan{})
		if slices.Contains(userNames(got), "task/lint in ci") != wantRead || (len(got.Unread()) == 0) != wantRead || warns(got, "read as v1") != wantRead {
			t.Errorf("%d: users %v, unread %v, warnings %q", status, userNames(got), got.Unread(), got.Warnings)
		}
	}
}

func TestCopiedOperatorVersionsAreNotRead(t *testing.T) {
	c, _ := shopCluster()
	c.AddYAML(`
{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: x, namespace: operators}, spec: {relatedImages: [{image: a}]}}
---
{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: x, namespace: shop, labels: {olm.copiedFrom: operators}}, spec: {relatedImages: [{image: a}]}}`)
	client, _ := serveCluster(t, c, sandbox.Options{})
	if got := userNames(mustLoad(t, client, Scan{})); !slices.Contains(got, "clusterserviceversion/x in operators") || slices.Contains(got, "clusterserviceversion/x in shop") {
		t.Errorf("users = %v", got)
	}
}

func TestAKindThatOnlyHoldsRecordsBlocksNothing(t *testing.T) {
	const group, plural = "aquasecurity.github.io", "vulnerabilityreports"
	c, _ := shopCluster()
	c.Define(group+"/v1alpha1", "VulnerabilityReport", sandbox.Namespaced)
	client, s := serveCluster(t, c, sandbox.Options{})
	if mustLoad(t, client, Scan{SkipRecords: true}); slices.ContainsFunc(s.Requests(), listOfKind(plural)) {
		t.Error("it was listed in spite of SkipRecords")
	}
	failing(listOfKind(plural), http.StatusForbidden)(s)
	if got := mustLoad(t, client, Scan{}); len(got.Unread()) > 0 || !warns(got, plural) {
		t.Errorf("forbidden: unread %v, warnings %q", got.Unread(), got.Warnings)
	}
	s.SetDown(group, true)
	if got := mustLoad(t, client, Scan{}); len(got.Unread()) > 0 {
		t.Errorf("down: unread %v", got.Unread())
	}
}

func TestAPageThatIsTooLargeIsAskedForAgain(t *testing.T) {
	for fitting, want := range map[int]model.KindState{1: model.KindRead, 0: model.KindFailed} {
		c, _ := shopCluster()
		client, s := serveCluster(t, c, sandbox.Options{})
		s.Intercept(func(w http.ResponseWriter, _ *http.Request, r sandbox.Request) bool {
			limit, _ := strconv.Atoi(r.Query.Get("limit"))
			if !r.Lists("tasks") || limit <= fitting {
				return false
			}
			w.Header().Set("Content-Length", strconv.Itoa(api.MaxReplyBytes+1))
			_ = http.NewResponseController(w).Flush()
			return true
		})
		if got := stateOf(mustLoad(t, client, Scan{}), "tasks.tekton.dev"); got != want {
			t.Errorf("with room for %d objects, the kind is %s", fitting, got)
		}
	}
}

func TestAServerThatDoesNotTellItsTimeIsNamed(t *testing.T) {
	c, _ := shopCluster()
	client, s := serveCluster(t, c, sandbox.Options{})
	if got := mustLoad(t, client, Scan{WorkloadsOnly: true}); len(got.Warnings) > 0 {
		t.Errorf("with a Date, warnings = %q", got.Warnings)
	}
	s.Intercept(func(w http.ResponseWriter, _ *http.Request, _ sandbox.Request) bool {
		w.Header()["Date"] = nil
		return false
	})
	if got := mustLoad(t, client, Scan{WorkloadsOnly: true}); !warns(got, "this machine's clock") {
		t.Errorf("warnings = %q", got.Warnings)
	}
}
