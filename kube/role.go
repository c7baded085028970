package kube

import (
	"context"
	"fmt"
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/load"
	"github.com/prune-review/prune-review/model"
)

// Duties says what a role is for, beyond reading by Scan and deleting images.
type Duties struct {
	Scan
	RemoveSpecTags, ReadLayers, PortForward, RestartRegistry, PausePushes bool
}

// Role is the least that a user needs.
type Role struct {
	// Cluster applies everywhere, and Registry only in RegistryNamespace.
	Cluster, Registry []rbacv1.PolicyRule
}

// Role returns the rights that the duties take on this cluster, as it is now.
func (c *Client) Role(ctx context.Context, duties Duties) (Role, error) {
	served, err := c.api.Discover(ctx)
	if err == nil && !duties.UsersOnly {
		err = c.api.CheckImageAPI(served)
	}
	if err != nil {
		return Role{}, err
	}
	plan, err := load.NewPlan(load.Scan(duties.Scan), served)
	if err != nil {
		return Role{}, err
	}
	for _, kind := range plan.Unlisted {
		if kind.State == model.KindFailed {
			err := fmt.Errorf("the role would lack some kinds: listing %s %s\ntry again when that API is back", kind.Resource, kind.Problem)
			return Role{}, &fault.Error{Cause: fault.KindUnlisted, Subject: kind.Resource, Err: err}
		}
	}
	if duties.UsersOnly {
		return Role{Cluster: c.listRules(ctx, duties.Scan, plan.Kinds)}, nil
	}
	return Role{Cluster: append(duties.imageRules(), c.listRules(ctx, duties.Scan, plan.Kinds)...), Registry: duties.registryRules()}, nil
}

func policyRule(group, resource string, verbs ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
}

func onlyNamed(rule rbacv1.PolicyRule, names ...string) rbacv1.PolicyRule {
	rule.ResourceNames = names
	return rule
}

func (d Duties) imageRules() []rbacv1.PolicyRule {
	rules := []rbacv1.PolicyRule{
		policyRule(api.ImageGroup, "images", "get", "list", "watch", "delete"),
		policyRule(api.ImageGroup, "imagestreams", "get", "list", "watch"),
		policyRule(api.ImageGroup, "imagestreams/status", "update"),
	}
	if d.RemoveSpecTags {
		rules = append(rules, policyRule(api.ImageGroup, "imagestreams", "update"))
	}
	if d.ReadLayers {
		rules = append(rules, policyRule(api.ImageGroup, "imagestreams/layers", "get"))
	}
	// Every run looks for a pause that a killed one has left behind.
	config := onlyNamed(policyRule(operator.Group, "configs", "get"), "cluster")
	if d.PausePushes {
		config.Verbs = append(config.Verbs, "patch")
	}
	return append(rules, config)
}

func (d Duties) registryRules() []rbacv1.PolicyRule {
	// The Lease keeps two runs apart. RBAC cannot limit a create to one name.
	rules := []rbacv1.PolicyRule{
		policyRule("coordination.k8s.io", "leases", "create"),
		onlyNamed(policyRule("coordination.k8s.io", "leases", "get", "update"), "prune-review"),
	}
	if d.PortForward || d.RestartRegistry || d.PausePushes {
		rules = append(rules, policyRule("", "pods", "list"))
	}
	if d.PortForward {
		rules = append(rules, policyRule("", "pods/portforward", "create", "get"), onlyNamed(policyRule("", "configmaps", "get"), serviceCAMap))
	}
	if d.RestartRegistry {
		rules = append(rules, policyRule("", "pods/eviction", "create"))
	}
	if d.PausePushes {
		rules = append(rules, onlyNamed(policyRule("apps", "deployments", "get"), registryName))
	}
	return rules
}

// listRules gives each group one rule, in a fixed order.
func (c *Client) listRules(ctx context.Context, scan Scan, kinds []api.Resource) (rules []rbacv1.PolicyRule) {
	plurals := map[string][]string{}
	for _, r := range kinds {
		if load.IsConfigMaps(r) && !scan.Helm {
			// Load asks for these by name, so the others can stay closed.
			rules = append(rules, onlyNamed(policyRule("", r.Plural, "list"), load.PullerConfigMaps(ctx, c.api, kinds)...))
		} else {
			plurals[r.Group] = append(plurals[r.Group], r.Plural)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(plurals)) {
		slices.Sort(plurals[group])
		rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{group}, Resources: plurals[group], Verbs: []string{"list"}})
	}
	return rules
}
