package cli

import (
	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/session"
)

func (a *app) applyCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "apply PLAN",
		Short: "Carry out a saved plan, as far as it is still safe",
		Long: `Carry out a saved plan, as far as it is still safe.

The plan is an upper bound: what has come into use since is spared, and nothing
is added. The policy file and the other users that it was made with are read
again, so whatever they have come to keep stays. Flags can only keep more.`,
		Example: `  prune-review images -o json > plan.json
  prune-review apply plan.json            # review it
  prune-review apply plan.json --confirm`,
		Args: oneArgument("a plan, as written by `images -o json` or the w key"),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := session.ReadPlan(args[0], f.Policy.Layer())
			if err != nil {
				return err
			}
			if registry := plan.Registry(); registry != nil {
				f.Registry.Inputs = *registry
			}
			return a.review(cmd.Context(), &f.Run, func(tuning apply.Tuning) (session.Options, error) {
				options, err := f.Options(tuning)
				options.Plan = plan
				return options, err
			})
		},
	}
	f.Run.Register(cmd)
	f.Policy.Register(cmd, false)
	f.Policy.RegisterTrash(cmd)
	f.Source.Register(cmd, false)
	f.Connection.Register(cmd)
	return cmd
}
