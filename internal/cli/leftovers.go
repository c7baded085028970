package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/report"
)

const defaultFinalizerWait = 15 * time.Second

type leftoversFlags struct {
	connection       connectionFlags
	sides            upgrade.Options
	namespace        string
	offline, confirm bool
	readOnly         bool
	output           report.Format
	backup           string
	wait             time.Duration
	paths            pathFlags
}

func (a *app) leftoversCommand() *cobra.Command {
	f := &leftoversFlags{sides: upgrade.Options{Renamed: map[string]string{}}, wait: defaultFinalizerWait}
	cmd := &cobra.Command{
		Use:   "leftovers --new PATH... --old PATH...",
		Short: "Review and delete the objects that an upgrade left behind",
		Long: `Review and delete the objects that an upgrade left behind.

It lists what the old release has and the new one lacks, each with the reason
to keep or delete it. It never applies a release, and it saves the manifests
before it deletes. What holds data, such as an image stream, a volume, a
Namespace or a CRD, goes only if you type its name.`,
		Example: `  prune-review leftovers --old v1.yaml --new v2.yaml
  prune-review leftovers --old v1/ --new v2/ --offline -o table
  prune-review leftovers --old-helm gateway:7 -n edge --new v2.yaml --confirm`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.validate(args); err != nil {
				return fmt.Errorf("%w\nsee `%s --help`", err, cmd.CommandPath())
			}
			return a.leftovers(cmd.Context(), f)
		},
	}
	f.register(cmd)
	f.connection.register(cmd)
	return cmd
}

func (f *leftoversFlags) register(cmd *cobra.Command) {
	paths := func(list *[]string) pflag.Value { return f.paths.value(cmd.Flags(), list) }
	section(cmd, "The two sides (each may be repeated)", func(flags *pflag.FlagSet) {
		flags.Var(paths(&f.sides.NewPaths), "new", "the new release's manifests: each `path` is a file, a folder, or - for standard input")
		flags.Var(paths(&f.sides.OldPaths), "old", "the old release's manifests, at a `path` as for --new")
		flags.StringArrayVar(&f.sides.Owners, "old-owner", nil, "the live objects that `kind/name` owns")
		flags.StringArrayVar(&f.sides.Helm, "old-helm", nil, "the manifest of a Helm `release[:revision]`, by default the one before the last upgrade")
		flags.StringArrayVar(&f.sides.Selectors, "old-selector", nil, "the live objects with these `labels`; they start as keep")
		flags.Var(namespaceMap(f.sides.Renamed), "map-namespace", "read the manifests' namespace as another, given as `from=to`")
	})
	section(cmd, defaultSection, func(flags *pflag.FlagSet) {
		flags.StringVarP(&f.namespace, "namespace", "n", "", "the `namespace` of manifests without one, and of the owner, the Helm release or the labels (default: the context's)")
		flags.BoolVar(&f.offline, "offline", false, "judge from the manifests alone")
		f.registerOutput(flags)
		flags.BoolVar(&f.readOnly, "read-only", false, "the screen cannot delete")
		flags.StringVar(&f.backup, "backup", "", "the `path` of the backup: a new file, or a folder (default: the state folder)")
		flags.Var(timeoutValue{&f.wait}, "wait", "the `time` that finalizers get, at each stage of the deletion")
		flags.StringSliceVar(&f.sides.SkipKinds, "skip-kind", nil, "do not list `resource.group`, and risk deleting what it uses")
	})
}

func (f *leftoversFlags) validate(args []string) error {
	stray := f.paths.take(args)
	fromCluster := len(f.sides.Owners)+len(f.sides.Helm)+len(f.sides.Selectors) > 0
	notStdin := func(path string) bool { return path != input.Stdin }
	switch {
	case len(stray) > 0:
		return fmt.Errorf("say which side %s is: put --old or --new before it", stray[0])
	case len(f.sides.NewPaths) == 0:
		return errors.New("give the new release's manifests with --new")
	case len(f.sides.OldPaths) == 0 && !fromCluster:
		return errors.New("name the old release with --old, --old-owner, --old-helm or --old-selector")
	case len(slices.DeleteFunc(slices.Concat(f.sides.OldPaths, f.sides.NewPaths), notStdin)) > 1:
		return errors.New("standard input can be read only once")
	case f.offline && fromCluster:
		return errors.New("--old-owner, --old-helm and --old-selector read the cluster, which --offline forbids")
	case f.confirm && f.offline:
		return errors.New("--confirm conflicts with --offline: only the cluster can tell what is safe to delete")
	case f.confirm && f.readOnly:
		return errors.New("--confirm conflicts with --read-only")
	}
	return nil
}

func (f *leftoversFlags) registerOutput(flags *pflag.FlagSet) {
	outputFlag(flags, &f.output, "print the findings")
	flags.BoolVar(&f.confirm, "confirm", false, "delete, without the screen")
}
