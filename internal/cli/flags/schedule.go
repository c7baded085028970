package flags

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/schedule"
	"github.com/prune-review/prune-review/internal/session"
)

// Schedule holds the flags of schedule. Most are for the job that it prints.
type Schedule struct {
	Connection Connection
	Output     report.Format

	registry AnyRegistry
	options  schedule.Options
}

// Register adds the flags.
func (f *Schedule) Register(cmd *cobra.Command) {
	o, duties := &f.options, &f.options.Duties
	o.KeepJournals = schedule.DefaultKeepJournals
	help.Section(cmd, "The job", func(set *pflag.FlagSet) {
		set.Var(oneValue{&o.Policy}, "policy", "the policy `file`, or \"cluster\" for the ImagePruner's settings (required)")
		set.Var(oneValue{&o.Image}, "image", "the `image` that has prune-review (required)")
		set.StringVar(&o.Cron, "cron", schedule.DefaultCron, "the `schedule`, in the cluster's time zone")
		StateNamespace(set, &duties.StateNamespace)
		set.VarP(&f.Output, "output", "o", "print in this `format`: yaml or json")
	})
	help.Section(cmd, "Flags for the job, as in images", func(set *pflag.FlagSet) {
		set.BoolVar(&o.Confirm, "confirm", false, "let the job delete; without it, the job is a dry run")
		set.Var(durationValue{&o.Trash}, "trash", "move what it deletes to the trash, for this `age`")
		set.BoolVar(&duties.State.Protect, "protect", false, "make the cluster's ImagePruner keep what the run keeps")
		set.TextVar(&o.AbortOver, "abort-over", session.Limit{}, "refuse a plan over this `limit`, such as 200Gi or 20%")
		set.BoolVar(&duties.Cluster.RestartRegistry, "restart-registry", false, "restart the registry after deleting blobs")
		set.BoolVar(&duties.Cluster.PausePushes, "pause-pushes", false, "make the registry read-only while blobs are deleted")
		set.Var(durationValue{&o.KeepJournals}, "keep-journals", "remove finished journals older than this `age`")
		set.Var(ScanValue{&duties.Cluster.WorkloadsOnly}, "scan", "the `kinds` to search: all, or workloads for just those that oc reads")
		set.StringSliceVar(&duties.Cluster.Skip, "skip-kind", nil, "leave this `resource.group` unread, and accept the risk")
		set.BoolVar(&duties.Cluster.Helm, "helm", false, "keep the images of every revision of every Helm release")
	})
	f.registry.RegisterAddress(cmd)
	f.registry.Register(cmd)
	f.Connection.Register(cmd)
}

// Options checks the flags.
func (f *Schedule) Options() (schedule.Options, error) {
	o := f.options
	switch {
	case o.Policy == "":
		return o, errors.New("--policy is required: name a file such as deploy/policy.yaml, or \"cluster\" for the ImagePruner's settings")
	case o.Image == "":
		return o, errors.New("--image is required: build deploy/Containerfile, and push it where the cluster can pull it")
	case o.Trash < 0 || o.KeepJournals < 0:
		return o, errors.New("--trash and --keep-journals must be greater than 0")
	case f.Output != "" && f.Output != report.YAML && f.Output != report.JSON:
		return o, errors.New("manifests are printed with -o yaml or -o json")
	}
	if f.registry.Inputs.Address != "" {
		return f.registryOptions()
	}
	if flag := f.Connection.firstGiven(anyRegistryOnly); flag != "" {
		return o, fmt.Errorf("--%s needs --registry", flag)
	}
	return o, nil
}

// registryOptions is Options for a job on any registry.
func (f *Schedule) registryOptions() (schedule.Options, error) {
	o := f.options
	// The job runs in the state namespace, though it keeps nothing there.
	refused := slices.DeleteFunc(slices.Clone(integratedOnly), func(name string) bool { return name == "state-namespace" })
	if err := f.Connection.refuseIntegrated(refused); err != nil {
		return o, err
	}
	address, err := repos.ParseAddress(f.registry.Inputs.Address)
	o.Registry = &schedule.Registry{Address: address, Inputs: f.registry.Inputs, Insecure: f.Connection.insecure}
	return o, err
}
