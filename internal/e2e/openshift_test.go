//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// aggregatedGroups stay in the sandbox. They cannot be custom resources: an Image's name has a colon.
func aggregatedGroups() []string {
	return []string{"image.openshift.io", "apps.openshift.io", "build.openshift.io", "template.openshift.io"}
}

// serve makes the cluster an OpenShift cluster with this content, until the test ends. OpenShift's
// own kinds and the registry are served by the sandbox, under the real server's RBAC. All other
// objects are copied to the real server, where they are new. Subtests may serve one after another.
func (c *cluster) serve(t *testing.T, content *sandbox.Cluster) {
	t.Helper()
	var err error
	c.sandbox, err = content.Start(sandbox.Options{Delegate: c.authorize})
	check(t, err)
	t.Cleanup(c.sandbox.Close)
	c.admin = c.kubeconfig(t, c.config.BearerToken)
	c.aggregate(t)
	for _, namespace := range content.List("Namespace") {
		c.put(t, namespace) // it stays: only a controller could finish its deletion
	}
	for _, kind := range content.Kinds() {
		if _, group, _ := strings.Cut(kind, "."); kind != "Namespace." && !slices.Contains(aggregatedGroups(), group) {
			for _, obj := range content.List(kind) {
				c.copyIn(t, obj)
			}
		}
	}
}

func (c *cluster) aggregate(t *testing.T) {
	t.Helper()
	c.put(t, object(t, `{apiVersion: v1, kind: Service, metadata: {namespace: default, name: sandbox},
  spec: {type: ExternalName, externalName: localhost}}`))
	for _, group := range aggregatedGroups() {
		c.put(t, object(t, fmt.Sprintf(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.%s},
  spec: {group: %[1]s, version: v1, groupPriorityMinimum: 9900, versionPriority: 15, insecureSkipTLSVerify: true,
    service: {namespace: default, name: sandbox, port: %s}}}`, group, portOf(c.sandbox.URL))))
	}
	for _, kind := range []string{"image.openshift.io/v1/images", "apps.openshift.io/v1/deploymentconfigs", "build.openshift.io/v1/builds", "template.openshift.io/v1/templates"} {
		eventually(t, kind, func() error { return c.plain.Get().AbsPath("/apis", kind).Do(t.Context()).Error() })
	}
	c.awaitDiscovery(t, "images", "deploymentconfigs", "builds", "templates")
}

// awaitDiscovery waits until discovery lists these resources, and calls no group stale.
func (c *cluster) awaitDiscovery(t *testing.T, resources ...string) {
	t.Helper()
	eventually(t, "discovery", func() error {
		body, err := c.plain.Get().AbsPath("/apis").
			SetHeader("Accept", "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList").DoRaw(t.Context())
		missing := func(resource string) bool { return !strings.Contains(string(body), `"resource":"`+resource+`"`) }
		if err == nil && (slices.ContainsFunc(resources, missing) || strings.Contains(string(body), `"Stale"`)) {
			return fmt.Errorf("a group is stale, or one of %v is missing", resources)
		}
		return err
	})
}

// copyIn creates an object with its status, and deletes it when the test ends. A definition stays.
func (c *cluster) copyIn(t *testing.T, obj *unstructured.Unstructured) {
	t.Helper()
	obj.SetOwnerReferences(nil) // their UIDs mean nothing here
	stored := c.put(t, obj)
	switch obj.GetKind() {
	case "CustomResourceDefinition":
		c.awaitDiscovery(t, schema.ParseGroupResource(obj.GetName()).Resource)
		return
	case "Pod", "CronJob":
		stored.Object["status"] = obj.Object["status"]
		_, err := resourceOf(c.client, obj).UpdateStatus(t.Context(), stored, metav1.UpdateOptions{})
		check(t, err)
	}
	t.Cleanup(func() {
		// The test's own server may be gone by now. The default for a Job would wait for a controller.
		_ = resourceOf(c.client, obj).Delete(context.Background(), obj.GetName(),
			metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	})
}

// put creates an object, or overwrites it.
func (c *cluster) put(t *testing.T, obj *unstructured.Unstructured) *unstructured.Unstructured {
	t.Helper()
	obj.SetUID("")
	obj.SetResourceVersion("")
	stored, err := resourceOf(c.client, obj).Apply(t.Context(), obj.GetName(), obj, metav1.ApplyOptions{FieldManager: "e2e", Force: true})
	check(t, err)
	return stored
}

func resourceOf(client dynamic.Interface, obj *unstructured.Unstructured) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(obj.GroupVersionKind())
	return client.Resource(resource).Namespace(obj.GetNamespace())
}

func object(t *testing.T, document string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	check(t, yaml.Unmarshal([]byte(document), obj))
	return obj
}

// authorize asks the real server about a registry request with the caller's own token, as
// OpenShift's registry does.
func (c *cluster) authorize(token string, a sandbox.Access) (bool, error) {
	config := rest.AnonymousClientConfig(c.config)
	config.BearerToken = token
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return false, err
	}
	review := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectAccessReview",
		"spec": map[string]any{"resourceAttributes": map[string]any{
			"verb": a.Verb, "group": a.Group, "resource": a.Resource, "subresource": a.Subresource, "namespace": a.Namespace, "name": a.Name,
		}},
	}}
	answer, err := resourceOf(client, review).Create(context.Background(), review, metav1.CreateOptions{})
	if apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	allowed, _, err := unstructured.NestedBool(answer.Object, "status", "allowed")
	return allowed || a == sandbox.Access{}, err
}

// stockRole is OpenShift's ClusterRole system:image-pruner.
const stockRole = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "system:image-pruner"}
rules:
- {apiGroups: [""], resources: [pods, replicationcontrollers], verbs: [get, list]}
- {apiGroups: [""], resources: [limitranges], verbs: [list]}
- {apiGroups: [apps], resources: [daemonsets, deployments, replicasets, statefulsets], verbs: [get, list]}
- {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [get, list]}
- {apiGroups: [apps.openshift.io], resources: [deploymentconfigs], verbs: [get, list]}
- {apiGroups: [build.openshift.io], resources: [buildconfigs, builds], verbs: [get, list]}
- {apiGroups: [image.openshift.io], resources: [images, imagestreams], verbs: [get, list, watch]}
- {apiGroups: [image.openshift.io], resources: [images], verbs: [delete]}
- {apiGroups: [image.openshift.io], resources: [imagestreams/status], verbs: [update]}
`

// stockPruner returns the token of a user who has the stock role alone.
func (c *cluster) stockPruner(t *testing.T) (token string) {
	t.Helper()
	c.apply(t, stockRole)
	return c.userWithRole(t, "stock-pruner", "system:image-pruner")
}
