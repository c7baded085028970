package kube

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

func mustLoad(t testing.TB, client *Client, scan Scan) *model.Snapshot {
	t.Helper()
	snapshot, err := client.Load(t.Context(), scan)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

// shopCluster has five revisions, of which a Deployment and a Task use the two oldest.
func shopCluster() (*sandbox.Cluster, []string) {
	c := sandbox.New(time.Now())
	digests := c.History("shop/api:latest", 5)
	c.Workload("Deployment", "shop/api", sandbox.Ref("shop/api", digests[0]))
	c.Define("tekton.dev/v1", "Task", sandbox.Namespaced)
	c.AddYAML(`{apiVersion: tekton.dev/v1, kind: Task, metadata: {name: lint, namespace: ci}, spec: {steps: [{image: "` + sandbox.Ref("shop/api", digests[1]) + `"}]}}`)
	return c, digests
}

func userNames(s *model.Snapshot) []string {
	var names []string
	for _, r := range s.References {
		names = append(names, r.User.String())
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// contents returns what a snapshot says of the cluster, in an order and a form
// that do not depend on how it was read.
func contents(s *model.Snapshot) []string {
	var lines []string
	for _, image := range s.Images {
		var blobs []model.Blob
		for _, id := range image.Blobs {
			blobs = append(blobs, s.Blobs.At(id))
		}
		image.Blobs = nil
		lines = append(lines, fmt.Sprint(image, blobs))
	}
	for _, stream := range s.Streams {
		for _, tag := range stream.Tags {
			lines = append(lines, fmt.Sprint(stream.Name, stream.UID, stream.Created, stream.LocalLookup, stream.InternalHost, tag.Name, tag.Spec, tag.Revisions))
		}
	}
	for _, r := range s.References {
		lines = append(lines, fmt.Sprint(r.User, r.User.Created, r.User.Phase, r.User.ResolveNames, r.Field, r.Text, r.Namespace, r.Form, r.Strength, r.Stock))
	}
	for _, mirror := range s.Mirrors {
		lines = append(lines, fmt.Sprint(mirror))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(s.SizeLimits))
}

func TestEveryWayOfReadingGivesTheSameSnapshot(t *testing.T) {
	for seed := range uint64(6) {
		c, _ := generate.Random(time.Now(), seed, generate.RandomOptions{})
		client, _ := serveCluster(t, c, sandbox.Options{})
		plainClient, _ := serveCluster(t, c, sandbox.Options{JSONOnly: true, PageSize: 3})
		want := mustLoad(t, client, Scan{})
		refreshed, err := client.Refresh(t.Context(), want, Scan{})
		if err != nil || len(want.References) == 0 || len(want.Images) == 0 {
			t.Fatalf("seed %d: %d references, %v", seed, len(want.References), err)
		}
		dumped, err := ReadDump(dumpOf(t, client))
		if err != nil {
			t.Fatal(err)
		}
		for way, got := range map[string]*model.Snapshot{"small JSON pages": mustLoad(t, plainClient, Scan{}), "refresh": refreshed, "dump": dumped} {
			if diff := cmp.Diff(contents(want), contents(got)); diff != "" {
				t.Errorf("seed %d, %s: %s", seed, way, diff)
			}
		}
	}
}

// onceFor calls action before the first request that matches is served.
func onceFor(s *sandbox.Server, matches func(sandbox.Request) bool, action func() int) {
	var once sync.Once
	s.Hook(func(r sandbox.Request) (status int) {
		if matches(r) {
			once.Do(func() { status = action() })
		}
		return status
	})
}

func TestAListWhoseTokenExpiresStartsAgain(t *testing.T) {
	for _, resource := range []string{"images", "imagestreams", "deployments"} {
		c, _ := shopCluster()
		c.History("shop/web:latest", 1)
		c.Workload("Deployment", "shop/web", sandbox.TagRef("shop/web:latest"))
		client, s := serveCluster(t, c, sandbox.Options{PageSize: 1})
		want := mustLoad(t, client, Scan{})
		onceFor(s, func(r sandbox.Request) bool { return r.Lists(resource) && r.Query.Has("continue") }, func() int { return http.StatusGone })
		got := mustLoad(t, client, Scan{})
		if diff := cmp.Diff(contents(want), contents(got)) + cmp.Diff(want.Kinds, got.Kinds); diff != "" {
			t.Errorf("%s: %s", resource, diff)
		}
	}
}

func failing(matches func(sandbox.Request) bool, status int) func(*sandbox.Server) {
	return func(s *sandbox.Server) {
		s.Hook(func(r sandbox.Request) int {
			if matches(r) {
				return status
			}
			return 0
		})
	}
}

func listOfKind(resource string) func(sandbox.Request) bool {
	return func(r sandbox.Request) bool { return r.Lists(resource) }
}

func groupDown(group string) func(*sandbox.Server) {
	return func(s *sandbox.Server) { s.SetDown(group, true) }
}

func TestKindsThatCannotBeRead(t *testing.T) {
	for name, c := range map[string]struct {
		fault           func(*sandbox.Server)
		scan            Scan
		unread, problem string
	}{
		"forbidden":                     {fault: failing(listOfKind("deployments"), 403), unread: "deployments.apps", problem: "is forbidden for admin"},
		"a dead conversion webhook":     {fault: failing(listOfKind("tasks"), 500), unread: "tasks.tekton.dev", problem: "500"},
		"a 404 that discovery disputes": {fault: failing(listOfKind("builds"), 404), unread: "builds.build.openshift.io", problem: "404"},
		"a custom group down":           {fault: groupDown("tekton.dev"), unread: "*.tekton.dev", problem: "cannot say what kinds"},
		"a stock group down":            {fault: groupDown("build.openshift.io"), scan: Scan{WorkloadsOnly: true}, unread: "*.build.openshift.io"},
		"one kind of it skipped":        {fault: groupDown("tekton.dev"), scan: Scan{Skip: []string{"tasks.tekton.dev"}}, unread: "*.tekton.dev"},
		"the whole of it skipped":       {fault: groupDown("tekton.dev"), scan: Scan{Skip: []string{"*.Tekton.dev"}}},
		"its only kind skipped":         {fault: groupDown("apps.openshift.io"), scan: Scan{Skip: []string{"deploymentconfigs.apps.openshift.io"}}},
		"a group that is not scanned":   {fault: groupDown("tekton.dev"), scan: Scan{WorkloadsOnly: true}},
		"metrics down":                  {fault: groupDown("metrics.k8s.io")},
		"a core kind skipped":           {fault: failing(listOfKind("nodes"), 403), scan: Scan{Skip: []string{" Nodes"}}},
		"the pruner's settings":         {fault: failing(listOfKind("imagepruners"), 403)},
	} {
		for _, jsonOnly := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/JSON=", jsonOnly), func(t *testing.T) {
				cluster, _ := shopCluster()
				client, s := serveCluster(t, cluster, sandbox.Options{JSONOnly: jsonOnly})
				c.fault(s)
				var unread, problem string
				for _, kind := range mustLoad(t, client, c.scan).Unread() {
					unread, problem = unread+kind.Resource, kind.Problem
				}
				if unread != c.unread || !strings.Contains(problem, c.problem) {
					t.Errorf("listing %q %s", unread, problem)
				}
			})
		}
	}
}

func stateOf(s *model.Snapshot, resource string) model.KindState {
	if i := slices.IndexFunc(s.Kinds, func(k model.KindStatus) bool { return k.Resource == resource }); i >= 0 {
		return s.Kinds[i].State
	}
	return ""
}

func TestAnAbsentAPIIsNormal(t *testing.T) {
	c, _ := shopCluster()
	c.Uninstall("build.openshift.io")
	client, s := serveCluster(t, c, sandbox.Options{})
	onceFor(s, listOfKind("tasks"), func() int {
		c.Uninstall("tekton.dev")
		return http.StatusNotFound
	})
	got := mustLoad(t, client, Scan{})
	if stateOf(got, "builds.build.openshift.io") != model.KindAbsent || stateOf(got, "tasks.tekton.dev") != model.KindAbsent || len(got.Unread()) > 0 {
		t.Errorf("kinds = %+v", got.Kinds)
	}
}

func TestWhatEndsALoad(t *testing.T) {
	for want, fault := range map[string]func(*sandbox.Server){
		"listing images.image.openshift.io is forbidden for admin": failing(listOfKind("images"), 403),
		"listing imagestreams.image.openshift.io failed":           failing(listOfKind("imagestreams"), 500),
		"cannot review anything":                                   groupDown(api.ImageGroup),
		"the token has expired":                                    failing(listOfKind("pods"), 401),
	} {
		c, _ := shopCluster()
		client, s := serveCluster(t, c, sandbox.Options{})
		fault(s)
		_, err := client.Load(t.Context(), Scan{})
		wantErrorSaying(t, err, want)
	}
}

func TestProgressEndsWithEachKindsOutcome(t *testing.T) {
	c, _ := shopCluster()
	client, _ := serveCluster(t, c, sandbox.Options{PageSize: 2})
	last := map[string]model.KindStatus{}
	var images []model.KindStatus
	got := mustLoad(t, client, Scan{Progress: func(k model.KindStatus) {
		if last[k.Resource] = k; k.Resource == api.Images.String() {
			images = append(images, k)
		}
	}})
	for _, kind := range got.Kinds {
		if last[kind.Resource] != kind {
			t.Errorf("%+v was last reported as %+v", kind, last[kind.Resource])
		}
	}
	want := []model.KindStatus{{}, {Objects: 2, Total: 5}, {Objects: 4, Total: 5}, {Objects: 5}, {Objects: 5}}
	if diff := cmp.Diff(want, images, cmpopts.IgnoreFields(model.KindStatus{}, "Resource", "State")); diff != "" || len(last) != len(got.Kinds) {
		t.Errorf("%d kinds of %d: %s", len(last), len(got.Kinds), diff)
	}
}

func TestTakenIsByTheEarlierClock(t *testing.T) {
	for _, skew := range []time.Duration{-time.Hour, time.Hour} {
		client, s := serveCluster(t, sandbox.New(time.Now()), sandbox.Options{})
		before, servers := time.Now(), time.Now().Add(skew).Truncate(time.Second)
		s.Intercept(func(w http.ResponseWriter, _ *http.Request, _ sandbox.Request) bool {
			w.Header().Set("Date", servers.UTC().Format(http.TimeFormat))
			return false
		})
		taken := mustLoad(t, client, Scan{}).Taken
		if skew < 0 && !taken.Equal(servers) || skew > 0 && (taken.Before(before) || taken.After(time.Now())) {
			t.Errorf("with the server %s ahead, Taken = %s", skew, taken)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	c := generate.Benchmark(time.Now(), 5000, 5000)
	for name, options := range map[string]sandbox.Options{"protobuf": {}, "JSON": {JSONOnly: true}} {
		client, _ := serveCluster(b, c, options)
		previous := mustLoad(b, client, Scan{})
		for way, from := range map[string]*model.Snapshot{"load": nil, "refresh": previous} {
			b.Run(name+"/"+way, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := client.Refresh(b.Context(), from, Scan{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
