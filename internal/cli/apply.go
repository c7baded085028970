package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (a *app) applyCommand() *cobra.Command {
	var f imagesFlags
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
			saved, err := readSavedPlan(args[0], &f)
			if err != nil {
				return err
			}
			return a.reviewImages(cmd.Context(), f, saved)
		},
	}
	f.run.register(cmd)
	f.policy.register(cmd, false)
	f.source.register(cmd, false)
	f.source.connection.register(cmd)
	for _, name := range []string{keepRevisionsFlag, keepYoungerFlag} {
		cmd.Flags().Lookup(name).DefValue = "" // without them, the plan decides
	}
	return cmd
}

// savedPlan is a plan as the bound on a later review.
type savedPlan struct {
	path     string
	server   string
	policy   model.Policy
	approval *prune.Approval
	removed  []model.RemovedRevision
}

// readSavedPlan also adds the plan's inputs to the flags.
func readSavedPlan(path string, f *imagesFlags) (*savedPlan, error) {
	plan, err := files.ReadPlan(path)
	if err != nil {
		return nil, err
	}
	if err := f.policy.validateFor(plan.Policy); err != nil {
		return nil, err
	}
	inputs := &f.source.inputs
	for _, input := range append([]string{plan.Inputs.Policy}, plan.Inputs.InUse...) {
		if input != "" && input != policy.Cluster && !exists(input) {
			return nil, fmt.Errorf("%s was made with %s, which cannot be read now\n"+
				"it may protect something: put it back, or correct its path under \"inputs\" in the plan", path, input)
		}
	}
	inputs.Policy = cmp.Or(inputs.Policy, plan.Inputs.Policy)
	f.source.signed = &policy.Signed{Policy: plan.Policy, Name: plan.Inputs.Policy}
	inputs.InUse = union(plan.Inputs.InUse, inputs.InUse)
	inputs.AlsoContexts = union(plan.Inputs.AlsoContexts, inputs.AlsoContexts)
	inputs.Helm = inputs.Helm || plan.Inputs.Helm
	return &savedPlan{path, plan.Cluster.Server, plan.Policy, prune.Approve(plan, f.policy.insisted()...), plan.RemovedRevisions()}, nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (p *savedPlan) requireCluster(cluster model.Cluster) error {
	if p.server == "" {
		return nil
	}
	return requireServer(p.path, p.server, cluster)
}

func requireServer(path, server string, cluster model.Cluster) error {
	if strings.TrimSuffix(server, "/") == strings.TrimSuffix(cluster.Server, "/") {
		return nil
	}
	return errors.New(path + " is for " + server + ", but you are connected to " + cluster.Server + "\nlog in there, or choose it with --context")
}
