package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/demo"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
)

func (a *app) demoRegistryCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "registry",
		Short: "Review an embedded OCI registry, by default with --prune-tags 'pr-*' --keep-tags 3",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := setDemoRule(cmd.Flags()); err != nil {
				return err
			}
			defer a.note("This was a demo: its registry and its files are gone.")
			return demo.WithRegistry(func(config kube.Config, host, folder string) error {
				// No command that the demo suggests may reach a real cluster.
				a.invocation.Kubeconfig = " --kubeconfig=" + text.ShellWord(config.Kubeconfig)
				f.Connection.Config = config
				f.UseDemoRegistry(host)
				return a.review(cmd.Context(), &f.Run, func(tuning apply.Tuning) (session.Options, error) {
					options, err := f.Options(tuning)
					options.PinsFile = filepath.Join(folder, "pins.yaml")
					return options, err
				})
			})
		},
	}
	f.Registry.Inputs.AgeFromBuilt = true
	f.Run.Register(cmd)
	f.Policy.Register(cmd, true)
	f.Source.Register(cmd, false)
	f.Registry.Register(cmd)
	flags.HideIntegrated(cmd)
	return cmd
}

// setDemoRule gives the demo something to delete, unless the user has a rule.
func setDemoRule(set *pflag.FlagSet) error {
	if set.Changed("prune-tags") || set.Changed("policy") {
		return nil
	}
	if set.Changed("keep-tags") {
		return set.Set("prune-tags", "pr-*")
	}
	return errors.Join(set.Set("prune-tags", "pr-*"), set.Set("keep-tags", "3"))
}
