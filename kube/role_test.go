package kube_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
)

// grants is RBAC's reading of some rules, for which a list by name is a request for that name.
func grants(rules []rbacv1.PolicyRule, r sandbox.Request) bool {
	a := r.Access
	if name, ok := strings.CutPrefix(r.Query.Get("fieldSelector"), "metadata.name="); ok {
		a.Name = name
	}
	return slices.ContainsFunc(rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Contains(rule.APIGroups, a.Group) && slices.Contains(rule.Resources, a.Resource) &&
			slices.Contains(rule.Verbs, a.Verb) && (rule.ResourceNames == nil || slices.Contains(rule.ResourceNames, a.Name))
	})
}

func TestRoleListsExactlyWhatLoadDoes(t *testing.T) {
	for name, scan := range map[string]kube.Scan{
		"all": {}, "workloads": {WorkloadsOnly: true}, "helm": {Helm: true}, "skip": {Skip: []string{"widgets.acme.example"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := sandbox.New(time.Now())
			c.Define("acme.example/v1", "Widget", sandbox.Namespaced)
			c.Define("che.eclipse.org/v1alpha1", "KubernetesImagePuller", sandbox.Namespaced)
			c.AddYAML(`{apiVersion: che.eclipse.org/v1alpha1, kind: KubernetesImagePuller, metadata: {namespace: ide, name: p}, spec: {configMapName: own}}`)
			client, server := writer(t, c, nil)
			role, err := client.Role(t.Context(), kube.Duties{Scan: scan})
			if err != nil {
				t.Fatal(err)
			}
			before := len(server.Requests())
			if _, err := client.Load(t.Context(), scan); err != nil {
				t.Fatal(err)
			}
			listed, listable := map[string]bool{}, map[string]bool{}
			for _, r := range server.Requests()[before:] {
				if r.Access.Verb == "list" {
					listed[r.Access.Resource] = grants(role.Cluster, r)
				}
			}
			for _, rule := range role.Cluster {
				for _, resource := range rule.Resources {
					if slices.Contains(rule.Verbs, "list") {
						listable[resource] = true
					}
				}
			}
			if diff := cmp.Diff(listed, listable); diff != "" {
				t.Errorf("-listed +listable:\n%s", diff)
			}
			anyConfigMap := sandbox.Request{Access: sandbox.Access{Verb: "list", Resource: "configmaps"}}
			beyondLease := slices.ContainsFunc(role.Registry, func(rule rbacv1.PolicyRule) bool { return !slices.Equal(rule.Resources, []string{"leases"}) })
			if listable["secrets"] != scan.Helm || grants(role.Cluster, anyConfigMap) != scan.Helm || beyondLease {
				t.Errorf("the role is too wide: %v", role)
			}
		})
	}
}

func TestRoleIsNeverShortOfAGroupThatIsDown(t *testing.T) {
	c := sandbox.New(time.Now())
	c.Define("acme.example/v1", "Widget", sandbox.Namespaced)
	client, server := writer(t, c, nil)
	server.SetDown("acme.example", true)
	if _, err := client.Role(t.Context(), kube.Duties{}); err == nil || !strings.Contains(advice.Add(err).Error(), "--skip-kind='*.acme.example'") {
		t.Errorf("got %v", err)
	}
	if _, err := client.Role(t.Context(), kube.Duties{Scan: kube.Scan{Skip: []string{"*.acme.example"}}}); err != nil {
		t.Error(err)
	}
}
