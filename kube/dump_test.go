package kube

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

// dumpOf saves every list of the cluster as the API gives it, views and all.
func dumpOf(t *testing.T, client *Client) (folder string) {
	t.Helper()
	served, err := client.api.Discover(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	folder = t.TempDir()
	for _, r := range served.Resources {
		var list json.RawMessage
		if !r.Can("list") {
			continue
		}
		if err := client.api.GetJSON(t.Context(), r.Path("", ""), &list); err != nil {
			t.Fatal(err)
		}
		savedFile(t, folder, r.String()+".json", string(list))
	}
	return folder
}

func dumpedImage(name, created string) string {
	return fmt.Sprintf("---\n{apiVersion: image.openshift.io/v1, kind: Image, metadata: {name: %q, creationTimestamp: %q}}\n", sandbox.Digest(name), created)
}

func dumpedStream(version int, images ...string) string {
	var items []string
	for _, name := range images {
		items = append(items, fmt.Sprintf(`{image: %q, created: "2020-01-02T00:00:00Z"}`, sandbox.Digest(name)))
	}
	return fmt.Sprintf(`---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata: {name: api, namespace: shop, resourceVersion: "%d"}
status: {tags: [{tag: latest, items: [%s]}]}
`, version, strings.Join(items, ", "))
}

func TestAMustGather(t *testing.T) {
	const pod = `{metadata: {name: web, namespace: shop, resourceVersion: "5"}, spec: {containers: [{image: a}]}, status: {conditions: [{lastTransitionTime: "2020-01-03T00:00:00Z"}]}`
	folder := t.TempDir()
	for name, content := range map[string]string{
		"images.yaml": dumpedImage("old", "2020-01-01T00:00:00Z") + dumpedImage("old", "2020-01-01T00:00:00Z"),
		"gather/cluster-scoped-resources/core/nodes/a.yaml": "{apiVersion: v1, kind: Node, metadata: {name: a}}",
		"gather/monitoring/rules.json":                      "error: timed out: {",
		"gather/namespaces/shop/a-streams.yaml":             dumpedStream(1, "old") + dumpedStream(3, "new", "old") + dumpedStream(2),
		"gather/namespaces/shop/core/events.yaml":           "{apiVersion: v1, kind: Event, message: pulled r.io/a/b:1}",
		"gather/namespaces/shop/core/pods.yaml":             "{apiVersion: v1, kind: PodList, items: [" + pod + "}]}",
		"gather/namespaces/shop/pods/web/web.yaml":          pod + ", apiVersion: v1, kind: Pod}",
	} {
		savedFile(t, folder, name, content)
	}
	got, err := ReadDump(folder)
	if err != nil {
		t.Fatal(err)
	}
	if len(got.Images) != 1 || len(got.Streams) != 1 || len(got.Streams[0].Tags[0].Revisions) != 2 || len(got.References) != 1 {
		t.Errorf("contents = %q", contents(got))
	}
	if want := time.Date(2020, time.January, 3, 0, 0, 0, 0, time.UTC); !got.Taken.Equal(want) {
		t.Errorf("Taken = %s, want %s", got.Taken, want)
	}
	if len(got.Warnings) != 3 || !strings.Contains(got.Warnings[2], "ages count from 2020-01-03T00:00:00Z, the newest") ||
		!strings.Contains(got.Warnings[0], "lacks the Images of 1") || !strings.Contains(got.Warnings[1], "statefulsets") ||
		stateOf(got, "pods") != model.KindRead || stateOf(got, "statefulsets.apps") != model.KindAbsent {
		t.Errorf("warnings %q, kinds %+v", got.Warnings, got.Kinds)
	}
}

func TestHelmReleasesInADump(t *testing.T) {
	const secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {owner: helm}}, type: helm.sh/release.v1, data: {release: %s}}\n"
	got, err := ReadDump(savedFile(t, t.TempDir(), "dump.yaml",
		dumpedStream(1)+fmt.Sprintf(secret, "whole", encodedRelease())+fmt.Sprintf(secret, "blanked", "MTIgYnl0ZXMgbG9uZw==")))
	if err != nil {
		t.Fatal(err)
	}
	if users := fmt.Sprint(userNames(got)); users != "[secret/whole]" || !strings.Contains(fmt.Sprint(got.Warnings), "secret/blanked") {
		t.Errorf("users %s, warnings %q", users, got.Warnings)
	}
}

func TestADumpThatWouldMisleadIsRefused(t *testing.T) {
	for content, want := range map[string][]string{
		dumpedStream(1, "a"):                     {"no Images", "oc get images"},
		dumpedImage("a", "2020-01-01T00:00:00Z"): {"no image streams", "oc get images"},
		"just: settings":                         {"nothing to review"},
		"\n" + dumpedImage("a", "yesterday"):     {"dump.yaml", "3", "creationTimestamp"},
		dumpedStream(1) + "---\nkind: [":         {"dump.yaml"},

		strings.Replace(dumpedStream(1), "ImageStream", "IMAGESTREAM", 1): {"dump.yaml", `"IMAGESTREAM"`},
		"{apiVersion: apps/v1, kind: deployment, metadata: {name: api}}":  {"dump.yaml", `"deployment"`},
		"{apiVersion: v1, kind: Pod., metadata: {name: api}}":             {"dump.yaml", `"Pod."`},
	} {
		_, err := ReadDump(savedFile(t, t.TempDir(), "dump.yaml", content))
		wantErrorSaying(t, err, want...)
	}
}

func TestAMustGatherAloneIsRefusedForWhatItIs(t *testing.T) {
	folder := t.TempDir()
	savedFile(t, folder, "cluster-scoped-resources/core/nodes/a.yaml", "{apiVersion: v1, kind: Node, metadata: {name: a}}")
	savedFile(t, folder, "namespaces/shop/streams.yaml", dumpedStream(1, "a"))
	_, err := ReadDump(folder)
	wantErrorSaying(t, err, "a must-gather has no Images, and only the platform's namespaces")
}

func TestADamagedKindIsNamedAndSearched(t *testing.T) {
	const body = ", metadata: {name: api, namespace: shop}, spec: {containers: [{image: r.io/shop/api:1}]}}"
	for head, want := range map[string]string{
		"apiVersion: apps/v1, kind: Deploymnt":                `line 7: the API group "apps" has no kind "Deploymnt"`,
		"apiVersion: v1, kind: Pd":                            `"Pd"`,
		"apiVersion: policy/v1, kind: Deployment":             `"policy" has no kind "Deployment"`,
		"apiVersion: image.openshift.io/v1, kind: ImageStrem": `"ImageStrem"`,
		"apiVersion: image.openshift.i/v1, kind: ImageStream": `"image.openshift.i"`,
		"apiVersion: apps/v1":                                 "an object has no kind",
		"apiVersion: tekton.dev/v1, kind: null":               "an object has no kind",
		"knd: Pod":                                            "an object has no kind",
	} {
		got, err := ReadDump(savedFile(t, t.TempDir(), "dump.yaml", dumpedStream(1)+"---\n{"+head+body))
		if err != nil {
			t.Fatal(err)
		}
		if len(got.References) != 1 || got.References[0].Text != "r.io/shop/api:1" || !strings.Contains(got.Warnings[0], want) {
			t.Errorf("%s: references %+v, warnings %q", head, got.References, got.Warnings)
		}
	}
}

func TestReadReferences(t *testing.T) {
	const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {template: {spec: {containers: [{image: r.io/a/api:1}, {image: "${HOST}/a/side:1"}]}}}}`
	folder := t.TempDir()
	savedFile(t, folder, "base/api.yaml", "\ufeff# the API\r\n"+deployment+"\r\n---\r\n")
	savedFile(t, folder, "kustomization.yml", "images: [{name: api, newName: r.io/a/api, newTag: 1.10}]")
	savedFile(t, folder, "patch.json", `[{"op": "replace", "path": "/spec/image", "value": "r.io/a/patched:2"}]`)
	savedFile(t, folder, "README.md", "r.io/a/prose:1")
	references, err := ReadReferences(folder, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range references {
		if !strings.HasPrefix(r.User.Source, folder) || r.Stock {
			t.Errorf("%+v of %#v", r, r.User)
		}
		got = append(got, fmt.Sprint(r.User, " ", r.Text, " found=", r.Form == model.Found, " in-use=", r.Strength == model.InUse))
	}
	want := []string{
		"deployment/api r.io/a/api:1 found=false in-use=true",
		"deployment/api a/side:1 found=true in-use=true",
		"file/kustomization.yml r.io/a/api:1.10 found=true in-use=false",
		"file/kustomization.yml api:1.10 found=true in-use=false",
		"file/patch.json r.io/a/patched:2 found=true in-use=false",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if piped, err := ReadReferences("-", strings.NewReader(deployment)); err != nil || len(piped) != 2 {
		t.Errorf("from standard input: %+v, %v", piped, err)
	}
	_, err = ReadReferences(t.TempDir(), nil)
	wantErrorSaying(t, err, "holds no .yaml")
}
