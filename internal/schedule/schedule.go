// Package schedule writes the manifests of a nightly run.
package schedule

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/rbac"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// DefaultCron is hours away from the ImagePruner's midnight.
const DefaultCron = "0 3 * * *"

// Options describes the job.
type Options struct {
	// Policy is a path, or policy.Cluster.
	Policy      string
	Image, Cron string
	// Registry is the job's registry, or zero for the cluster's own.
	Registry repos.Address
	// Args is the job's command line, less the policy and the certificate authority.
	Args []string
	// Duties is what Args needs. What the policy needs is added. The job runs in the state namespace.
	Duties rbac.Duties
}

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
	job := job{Namespace: o.Duties.StateNamespace, Image: o.Image, Cron: o.Cron, AnyRegistry: o.Registry.Host != ""}
	mounted, err := mountPolicy(o.Policy, job.Namespace, job.AnyRegistry)
	if err != nil {
		return m, err
	}
	m.Policy, job.MountsPolicy = mounted.configMap, mounted.configMap != ""
	if job.AnyRegistry {
		return m.forRegistry(ctx, client, o, job, mounted)
	}
	job.Args = slices.Concat(o.Args, []string{"--policy=" + mounted.name, "--certificate-authority=service-ca/service-ca.crt"})

	role, err := rbac.RoleIn(ctx, client, mounted.addDuties(o.Duties))
	if err != nil {
		return m, err
	}
	if err := rbac.CheckLabelling(ctx, state.In(client, job.Namespace)); err != nil {
		return m, err
	}
	if m.Role, err = rbac.Manifests(role, &rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: job.Namespace, Name: "pruner"}); err != nil {
		return m, err
	}
	if m.Namespace, err = job.render("namespace.yaml.tmpl"); err != nil {
		return m, err
	}
	m.CronJob, err = job.render("cronjob.yaml.tmpl")
	m.Warnings = localPinWarnings(client.Cluster())
	return m, err
}

func (o Options) validate() error {
	if _, err := model.ParseImageRef(o.Image); err != nil {
		return fmt.Errorf("the image %q is not a pull spec: %w", o.Image, err)
	}
	// The parser takes a time zone, which a CronJob refuses.
	if strings.Contains(o.Cron, "TZ=") {
		return fmt.Errorf("the schedule %q has a time zone: leave it out", o.Cron)
	}
	if _, err := cron.ParseStandard(o.Cron); err != nil {
		return fmt.Errorf("the schedule %q is not five cron fields, such as %q: %w", o.Cron, DefaultCron, err)
	}
	return nil
}

// localPinWarnings tells of the pins that hold on this machine alone.
func localPinWarnings(cluster model.Cluster) []string {
	path := folders.PinsFile(cluster)
	if pins, _ := policy.ReadPinsFor(path, true); len(pins) > 0 {
		return []string{fmt.Sprintf("the job will not see the %s in %s: move them to the policy", text.Count(len(pins), "pin"), path)}
	}
	return nil
}
