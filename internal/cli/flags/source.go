package flags

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// Source says where the images and the references to them are read from.
type Source struct {
	Scan   kube.Scan
	Inputs model.Inputs
	From   string
	// StateNamespace holds the trash, the holds and the records of runs.
	StateNamespace string
	// OnlyNamespace is all that is read, if it is set.
	OnlyNamespace string
	noCache       bool
}

// Register adds the flags; with offline, --from too.
func (f *Source) Register(cmd *cobra.Command, offline bool) {
	help.Section(cmd, "What to read", func(set *pflag.FlagSet) {
		set.Var(oneValue{&f.Inputs.Policy}, "policy", "a policy `file` with rules and pins, or \"cluster\" for the ImagePruner's settings")
		set.Var(ScanValue{&f.Scan.WorkloadsOnly}, "scan", "the `kinds` to search for references: all, or workloads for just those that oc reads")
		set.StringSliceVar(&f.Scan.Skip, "skip-kind", nil, "leave this `resource.group` unread, and accept the risk")
		set.StringArrayVar(&f.Inputs.InUse, "in-use", nil, "more references: a `path` with manifests, Helm values, a list of references or a tags report")
		set.StringArrayVar(&f.Inputs.AlsoContexts, "also-context", nil, "more references: the workloads of the context with this `name`")
		set.BoolVar(&f.Inputs.Helm, "helm", false, "more references: every revision of every Helm release, read from Secrets")
		set.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache in your cache folder")
		StateNamespace(set, &f.StateNamespace)
		if offline {
			set.Var(oneValue{&f.From}, "from", "review a `path` offline: a snapshot, or the output of oc get (a must-gather has no Images, and only the platform's namespaces)")
			set.Var(oneValue{&f.OnlyNamespace}, "only-namespace", "read nothing outside the namespace of this `name`, for a team with no wider rights; cannot delete")
		}
	})
}
