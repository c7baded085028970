package kube

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// encodedRelease returns a Helm release with one pod, as its Secret has it.
func encodedRelease() string {
	release := []byte(`{"manifest":"{kind: Pod, spec: {containers: [{image: a}]}}"}`)
	return base64.StdEncoding.EncodeToString(base64.StdEncoding.AppendEncode(nil, release))
}

func TestWhatEachScanReads(t *testing.T) {
	c, _ := shopCluster()
	c.Define("che.eclipse.org/v1alpha1", "KubernetesImagePuller", sandbox.Namespaced)
	c.AddYAML(fmt.Sprintf(`
{apiVersion: v1, kind: Secret, metadata: {name: release, namespace: a, labels: {owner: helm}}, type: helm.sh/release.v1, data: {release: %s}}
---
{apiVersion: che.eclipse.org/v1alpha1, kind: KubernetesImagePuller, metadata: {name: puller, namespace: a}, spec: {configMapName: named}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: named, namespace: a}, data: {IMAGES: a=a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: k8s-image-puller, namespace: b}, data: {IMAGES: a=a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: unrelated, namespace: b}, data: {image: a}}
---
{apiVersion: v1, kind: Node, metadata: {name: worker, annotations: {machineconfiguration.openshift.io/currentImage: a}}}`, encodedRelease()))
	client, _ := serveCluster(t, c, sandbox.Options{})
	for name, c := range map[string]struct {
		scan Scan
		want string
	}{
		"all":       {Scan{}, "configmap/k8s-image-puller in b, configmap/named in a, deployment/api in shop, node/worker, task/lint in ci"},
		"workloads": {Scan{WorkloadsOnly: true}, "deployment/api in shop"},
		"Helm":      {Scan{WorkloadsOnly: true, Helm: true}, "deployment/api in shop, secret/release in a"},
		"skips":     {Scan{Skip: []string{"Task.tekton.dev", "*.core"}}, "deployment/api in shop"},
	} {
		if got := strings.Join(userNames(mustLoad(t, client, c.scan)), ", "); got != c.want {
			t.Errorf("%s: users = %s", name, got)
		}
	}
}

func TestWorkloadsOnlyListsWhatOcDoesAndThePrunersSettings(t *testing.T) {
	c, _ := shopCluster()
	client, s := serveCluster(t, c, sandbox.Options{})
	mustLoad(t, client, Scan{WorkloadsOnly: true})
	var listed []string
	for _, r := range s.Requests() {
		if r.Access.Verb == "list" {
			listed = append(listed, r.Access.Resource)
		}
	}
	slices.Sort(listed)
	want := "buildconfigs builds cronjobs daemonsets deploymentconfigs deployments imagepruners images imagestreams jobs limitranges pods replicasets replicationcontrollers statefulsets"
	if diff := cmp.Diff(strings.Fields(want), listed); diff != "" || len(s.Writes()) > 0 {
		t.Errorf("writes %v, lists %s", s.Writes(), diff)
	}
}

func TestSkipsThatDoNotFit(t *testing.T) {
	c, _ := shopCluster()
	client, _ := serveCluster(t, c, sandbox.Options{})
	got := mustLoad(t, client, Scan{Skip: []string{"deployments", "*", "tasks.tekton.dev"}})
	if len(got.Warnings) != 2 || !strings.Contains(got.Warnings[0], "did you mean deployments.apps?") ||
		stateOf(got, "deployments.apps") != model.KindRead || stateOf(got, "pods") != model.KindRead || stateOf(got, "tasks.tekton.dev") != model.KindSkipped {
		t.Errorf("warnings %q, kinds %+v", got.Warnings, got.Kinds)
	}
	for _, skip := range []string{"images.image.openshift.io", "ImageStreams.image.openshift.io", "*.image.openshift.io"} {
		_, err := client.Load(t.Context(), Scan{Skip: []string{skip}})
		wantErrorSaying(t, err, "cannot be skipped")
	}
}

func TestOnlyAnotherClusterNeedsNoImageAPI(t *testing.T) {
	c, _ := shopCluster()
	c.Uninstall(api.ImageGroup)
	client, _ := serveCluster(t, c, sandbox.Options{})
	_, err := client.Load(t.Context(), Scan{})
	if wantErrorSaying(t, err, "does not serve the image API"); !errors.Is(err, model.ErrNotFound) {
		t.Error("it does not wrap ErrNotFound")
	}
	got := mustLoad(t, client, Scan{UsersOnly: true})
	if first := got.References[0]; len(got.References) != 2 || first.User.Source != "sandbox" || first.Stock || got.Kinds[0].Source != "sandbox" {
		t.Errorf("references %+v, kinds %+v", got.References, got.Kinds)
	}
}
