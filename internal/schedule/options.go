package schedule

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/rbac"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

const (
	// DefaultCron is hours away from the ImagePruner's midnight.
	DefaultCron = "0 3 * * *"
	// DefaultKeepJournals keeps the job's volume from filling up.
	DefaultKeepJournals = model.Duration(30 * 24 * time.Hour)
)

// Options describes the job.
type Options struct {
	// Policy is a path, or policy.Cluster.
	Policy      string
	Image, Cron string
	// Registry is nil for the cluster's own.
	Registry            *Registry
	Confirm             bool
	Trash, KeepJournals model.Duration
	AbortOver           session.Limit
	// Duties gives the job both a flag and the rights for it. The job runs in the state namespace.
	Duties rbac.Duties
}

// Registry is a registry other than the cluster's own, and how to read it.
type Registry struct {
	Address  repos.Address
	Inputs   model.RegistryInputs
	Insecure bool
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
	if o.Registry != nil && !policy.IsFile(o.Policy) {
		return errors.New("the ImagePruner's settings are only for the integrated registry: give a policy file")
	}
	return nil
}

// args is the job's command line, with the policy where the job finds it.
func (o Options) args(policyName string) []string {
	args, duties := []string{"images"}, o.Duties
	if o.Registry != nil {
		args = []string{"registry", o.Registry.Address.String()}
	}
	args = append(args, "--confirm="+strconv.FormatBool(o.Confirm), "--summary-json")
	add := func(wanted bool, arg string) {
		if wanted {
			args = append(args, arg)
		}
	}
	if o.Registry == nil {
		add(o.Trash > 0, "--trash="+o.Trash.String())
		add(duties.State.Protect, "--protect")
		add(duties.StateNamespace != state.DefaultNamespace, "--state-namespace="+duties.StateNamespace)
		add(o.KeepJournals > 0, "--keep-journals="+o.KeepJournals.String())
	}
	limit, _ := o.AbortOver.MarshalText()
	add(len(limit) > 0, "--abort-over="+string(limit))
	add(duties.Cluster.RestartRegistry, "--restart-registry")
	add(duties.Cluster.PausePushes, "--pause-pushes")
	add(duties.Cluster.WorkloadsOnly, "--scan=workloads")
	add(duties.Cluster.Helm, "--helm")
	for _, kind := range duties.Cluster.Skip {
		args = append(args, "--skip-kind="+kind)
	}
	if o.Registry == nil {
		return append(args, "--policy="+policyName, "--certificate-authority=service-ca/service-ca.crt")
	}
	add(o.Registry.Inputs.AgeFromBuilt, "--age-from=built")
	add(o.Registry.Inputs.NoCluster, "--no-cluster")
	add(o.Registry.Insecure, "--force-insecure")
	for _, repository := range o.Registry.Inputs.Repositories {
		args = append(args, "--repository="+repository)
	}
	return append(args, "--policy="+policyName)
}
