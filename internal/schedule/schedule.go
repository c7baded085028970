// Package schedule writes the manifests of a nightly run.
package schedule

import (
	"context"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/rbac"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// Manifests holds YAML documents, by the file of deploy/ that has them.
type Manifests struct {
	Namespace, Role, Policy, CronJob string
	Warnings                         []string
}

// Documents returns them all, in an order in which they can be applied.
func (m Manifests) Documents() string {
	parts := slices.DeleteFunc([]string{m.Namespace, m.Role, m.Policy, m.CronJob}, func(part string) bool { return part == "" })
	return strings.Join(parts, "---\n")
}

// Make asks the cluster which kinds it serves, and changes nothing.
func Make(ctx context.Context, client *kube.Client, o Options) (m Manifests, err error) {
	if err := o.validate(); err != nil {
		return m, err
	}
	namespace := o.Duties.StateNamespace
	mounted, err := mountPolicy(o.Policy, namespace, o.Registry != nil)
	if err != nil {
		return m, err
	}
	role, err := o.role(ctx, client, mounted)
	if err != nil {
		return m, err
	}
	if err := rbac.CheckLabelling(ctx, state.In(client, namespace)); err != nil {
		return m, err
	}
	if m.Role, err = rbac.Manifests(role, &rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: "pruner"}); err != nil {
		return m, err
	}
	job := job{
		Namespace: namespace, Image: o.Image, Cron: o.Cron, Args: o.args(mounted.name),
		MountsPolicy: mounted.configMap != "", AnyRegistry: o.Registry != nil,
	}
	if m.Namespace, err = job.render("namespace.yaml.tmpl"); err != nil {
		return m, err
	}
	m.Policy, m.Warnings = mounted.configMap, o.warnings(client.Cluster())
	m.CronJob, err = job.render("cronjob.yaml.tmpl")
	return m, err
}

// role is what the job's flags and its policy need. A job on another registry only lists the workloads.
func (o Options) role(ctx context.Context, client *kube.Client, mounted mountedPolicy) (rbac.Role, error) {
	duties := mounted.addDuties(o.Duties)
	if o.Registry == nil {
		duties.State.Trash = duties.State.Trash || o.Trash > 0
		return rbac.RoleIn(ctx, client, duties)
	}
	duties.Cluster.UsersOnly = true
	role, err := client.Role(ctx, duties.Cluster)
	return rbac.Role{Role: role}, err
}

func (o Options) warnings(cluster model.Cluster) []string {
	if o.Registry == nil {
		return localPinWarnings(cluster)
	}
	return append(localPinWarnings(model.RegistryCluster(o.Registry.Address.Host)),
		"the job takes its login from a Secret that you create: kubectl create secret docker-registry registry-login -n "+o.Duties.StateNamespace+" --from-file=.dockerconfigjson=auth.json",
		"these objects replace any other job of that namespace: give a second job another state namespace")
}

// localPinWarnings tells of the pins that hold on this machine alone.
func localPinWarnings(cluster model.Cluster) []string {
	path := folders.PinsFile(cluster)
	if pins, _ := policy.ReadPinsFor(path, true); len(pins) > 0 {
		return []string{fmt.Sprintf("the job will not see the %s in %s: move them to the policy", text.Count(len(pins), "pin"), path)}
	}
	return nil
}
