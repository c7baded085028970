package flags

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/schedule"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

// Schedule holds the flags of schedule. Most are for the job that it prints.
type Schedule struct {
	Connection Connection
	Output     report.Format
	registry   AnyRegistry

	options             schedule.Options
	confirm             bool
	trash, keepJournals model.Duration
	abortOver           session.Limit
}

// Register adds the flags.
func (f *Schedule) Register(cmd *cobra.Command) {
	o, duties := &f.options, &f.options.Duties
	_ = f.keepJournals.UnmarshalText([]byte("30d"))
	help.Section(cmd, "The job", func(set *pflag.FlagSet) {
		set.Var(oneValue{&o.Policy}, "policy", "the policy `file`, or \"cluster\" for the ImagePruner's settings (required)")
		set.Var(oneValue{&o.Image}, "image", "the `image` that has prune-review (required)")
		set.StringVar(&o.Cron, "cron", schedule.DefaultCron, "the `schedule`, in the cluster's time zone")
		StateNamespace(set, &duties.StateNamespace)
		set.VarP(&f.Output, "output", "o", "print in this `format`: yaml or json")
	})
	help.Section(cmd, "Flags for the job, as in images", func(set *pflag.FlagSet) {
		set.BoolVar(&f.confirm, "confirm", false, "let the job delete; without it, the job is a dry run")
		set.Var(durationValue{&f.trash}, "trash", "move what it deletes to the trash, for this `age`")
		set.BoolVar(&duties.State.Protect, "protect", false, "make the cluster's ImagePruner keep what the run keeps")
		set.TextVar(&f.abortOver, "abort-over", session.Limit{}, "refuse a plan over this `limit`, such as 200Gi or 20%")
		set.BoolVar(&duties.Cluster.RestartRegistry, "restart-registry", false, "restart the registry after deleting blobs")
		set.BoolVar(&duties.Cluster.PausePushes, "pause-pushes", false, "make the registry read-only while blobs are deleted")
		set.Var(durationValue{&f.keepJournals}, "keep-journals", "remove finished journals older than this `age`")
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
	case f.trash < 0 || f.keepJournals < 0:
		return o, errors.New("--trash and --keep-journals must be greater than 0")
	case f.Output != "" && f.Output != report.YAML && f.Output != report.JSON:
		return o, errors.New("manifests are printed with -o yaml or -o json")
	}
	if f.registry.Inputs.Address != "" {
		return f.registryOptions()
	}
	if flag := f.Connection.firstGiven(anyRegistryOnly); flag != "" {
		return o, errors.New("--" + flag + " needs --registry")
	}
	o.Duties.State.Trash, o.Args = f.trash > 0, f.jobArgs()
	return o, nil
}

func (f *Schedule) jobArgs() []string {
	duties := f.options.Duties
	limit, _ := f.abortOver.MarshalText()
	args := []string{"images", "--confirm=" + strconv.FormatBool(f.confirm), "--summary-json"}
	add := func(wanted bool, arg string) {
		if wanted {
			args = append(args, arg)
		}
	}
	add(f.trash > 0, "--trash="+f.trash.String())
	add(duties.State.Protect, "--protect")
	add(duties.StateNamespace != state.DefaultNamespace, "--state-namespace="+duties.StateNamespace)
	add(f.keepJournals > 0, "--keep-journals="+f.keepJournals.String())
	add(len(limit) > 0, "--abort-over="+string(limit))
	add(duties.Cluster.RestartRegistry, "--restart-registry")
	add(duties.Cluster.PausePushes, "--pause-pushes")
	add(duties.Cluster.WorkloadsOnly, "--scan=workloads")
	add(duties.Cluster.Helm, "--helm")
	for _, kind := range duties.Cluster.Skip {
		args = append(args, "--skip-kind="+kind)
	}
	return args
}
