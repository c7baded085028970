package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/demo"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/ansible"
	"github.com/prune-review/prune-review/internal/tags/check"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
)

func (a *app) demoCommand() *cobra.Command {
	var f flags.Review
	var images int
	var serve string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the review on an embedded cluster and registry",
		Long: `Try the review on an embedded cluster and registry.

They listen on loopback, and live only as long as this command. Deleting in the
demo really deletes from them, and touches nothing else.`,
		Example: `  prune-review demo
  prune-review demo --prune-tags 'commit-*' --keep-tags 5 --goal 40Gi
  prune-review demo --serve demo.kubeconfig   # for oc, or any other command`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if images < 0 {
				return errors.New("--images must be greater than or equal to 0")
			}
			if images > 0 && a.errTerminal {
				a.note("Making a cluster of about %s...", text.Count(images, "image"))
			}
			cluster := generate.Demo(time.Now(), images)
			return demo.WithSandbox(cluster, func(config kube.Config, folder string) error {
				if images == 0 {
					if err := demo.AddTrash(cmd.Context(), cluster, config, time.Now()); err != nil {
						return err
					}
					if err := demo.AddHistory(cmd.Context(), config, time.Now()); err != nil {
						return err
					}
				}
				if serve != "" {
					return a.serveDemo(cmd.Context(), config.Kubeconfig, serve)
				}
				// No command that the demo suggests may reach a real cluster.
				a.invocation.Kubeconfig = " --kubeconfig=" + text.ShellWord(config.Kubeconfig)
				f.Connection.Config, f.Storage.Source = config, demo.Storage(cluster)
				f.Run.Journal = cmp.Or(f.Run.Journal, filepath.Join(folder, "journal"+journal.Extension))
				return a.review(cmd.Context(), &f.Run, func(tuning apply.Tuning) (session.Options, error) {
					options, err := f.Options(tuning)
					options.PinsFile = filepath.Join(folder, "pins.yaml")
					return options, err
				})
			})
		},
	}
	help.Section(cmd, "The demo", func(set *pflag.FlagSet) {
		set.IntVar(&images, "images", 0, "make a cluster of about `n` images (default: a few hundred)")
		set.StringVar(&serve, "serve", "", "only serve the cluster, and write its kubeconfig to this `file`")
	})
	f.Run.Register(cmd)
	f.Policy.Register(cmd, true)
	f.Policy.RegisterTrash(cmd)
	f.Source.Register(cmd, false)
	cmd.AddCommand(a.demoRegistryCommand(), a.demoLeftoversCommand(), a.demoTagsCommand())
	return cmd
}

// serveDemo hands the kubeconfig out until ctx ends.
func (a *app) serveDemo(ctx context.Context, kubeconfig, path string) error {
	if err := demo.CopyKubeconfig(kubeconfig, path); err != nil {
		return err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	a.note("The demo is serving until ctrl-c. In another terminal:\n  export KUBECONFIG=%s\n  %s", text.ShellWord(path), a.name)
	<-ctx.Done()
	return nil
}

func (a *app) demoLeftoversCommand() *cobra.Command {
	f := &flags.Leftovers{Wait: flags.DefaultFinalizerWait}
	cmd := &cobra.Command{
		Use:   "leftovers",
		Short: "Review what an upgrade left behind, on an embedded cluster",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer a.note("This was a demo: its cluster and its files are gone.")
			return demo.WithUpgrade(func(config kube.Config, folder, oldPath, newPath string) error {
				f.Connection.Config, f.Sides.OldPaths, f.Sides.NewPaths, f.Backup = config, []string{oldPath}, []string{newPath}, folder
				// One leftover is unreadable on purpose.
				if err := a.leftovers(cmd.Context(), f); !errors.Is(err, upgrade.ErrUnjudged) {
					return err
				}
				return nil
			})
		},
	}
	f.RegisterOutput(cmd.Flags())
	return cmd
}

func (a *app) demoTagsCommand() *cobra.Command {
	var output report.Format
	cmd := &cobra.Command{
		Use:   "tags",
		Short: "Find the tag that an example release inherits and never pushed",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.WithRelease(func(sources string) error {
				options := check.Options{Sources: sources, Match: tags.MatchName, Ansible: ansible.Options{Suffix: ansible.DefaultSuffix}}
				// The findings are what the demo is there to show, and no failure of it.
				if err := a.runTags(cmd.Context(), options, output); !errors.Is(err, errFindings) {
					return err
				}
				return nil
			})
		},
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) { flags.Output(set, &output, "print the report") })
	return cmd
}
