package schedule

import (
	"context"
	"errors"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/rbac"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// forRegistry is the rest of Make for a job on any registry, whose role only lists the users.
func (m Manifests) forRegistry(ctx context.Context, client *kube.Client, o Options, job job, mounted mountedPolicy) (Manifests, error) {
	if !policy.IsFile(o.Policy) {
		return m, errors.New("the ImagePruner's settings are only for the integrated registry: give a policy file")
	}
	job.Args = slices.Concat(o.Args, []string{"--policy=" + mounted.name})
	duties := mounted.addDuties(o.Duties).Cluster
	duties.UsersOnly = true
	role, err := client.Role(ctx, duties)
	if err != nil {
		return m, err
	}
	if err := rbac.CheckLabelling(ctx, state.In(client, job.Namespace)); err != nil {
		return m, err
	}
	if m.Role, err = rbac.Manifests(rbac.Role{Role: role}, &rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: job.Namespace, Name: "pruner"}); err != nil {
		return m, err
	}
	if m.Namespace, err = job.render("namespace.yaml.tmpl"); err != nil {
		return m, err
	}
	m.CronJob, err = job.render("cronjob.yaml.tmpl")
	m.Warnings = append(localPinWarnings(model.RegistryCluster(o.Registry.Host)),
		fmt.Sprintf("the job takes its login from a Secret that you create: kubectl create secret docker-registry registry-login -n %s --from-file=.dockerconfigjson=auth.json", job.Namespace),
		"these objects replace any other job of that namespace: give a second job another state namespace")
	return m, err
}
