package cli

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/format"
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
again, so a pin or a rule added after sign-off holds. Flags can only keep more.`,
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
	// otherPolicy is set when --policy names another policy than the plan's.
	otherPolicy bool
	removed     []model.RemovedRevision
}

// readSavedPlan also adds the plan's inputs to the flags.
func readSavedPlan(path string, f *imagesFlags) (*savedPlan, error) {
	plan, err := format.ReadPlan(path)
	if err != nil {
		return nil, err
	}
	inputs := &f.source.inputs
	for _, input := range append([]string{plan.Inputs.Policy}, plan.Inputs.InUse...) {
		if input != "" && input != clusterPolicy && !exists(input) {
			return nil, fmt.Errorf("%s was made with %s, which cannot be read now\n"+
				"it may protect something: put it back, or correct its path under \"inputs\" in the plan", path, input)
		}
	}
	other := inputs.Policy != "" && inputs.Policy != plan.Inputs.Policy && !sameFile(inputs.Policy, plan.Inputs.Policy)
	switch recorded := plan.Inputs.Policy; {
	case inputs.Policy == "":
		inputs.Policy = recorded
	case recorded != "" && recorded != clusterPolicy:
		f.source.earlierPolicy = recorded
	}
	inputs.InUse = union(plan.Inputs.InUse, inputs.InUse)
	inputs.AlsoContexts = union(plan.Inputs.AlsoContexts, inputs.AlsoContexts)
	inputs.Helm = inputs.Helm || plan.Inputs.Helm
	return &savedPlan{path, plan.Cluster.Server, plan.Policy, prune.Approve(plan, f.policy.insisted()...), other, plan.RemovedRevisions()}, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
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

// narrow reviews the plan under the pins and the settings as they are now.
func (p *savedPlan) narrow(snapshot *model.Snapshot, flags *policyFlags, settings format.PolicyFile, pins []model.Pin) *prune.Review {
	policy := flags.over(p.policy)
	policy.Pins = slices.Concat(pins, newlyKept(snapshot, policy, flags.over(p.under(settings))))
	return p.approval.Narrow(snapshot, policy)
}

// under lays a policy file over the plan's own policy.
func (p *savedPlan) under(file format.PolicyFile) model.Policy {
	policy := p.policy
	if policy.OverSizeLimit {
		return policy
	}
	if n := len(file.Rules); n > len(policy.Rules) || n > 0 && !reflect.DeepEqual(file.Rules, policy.Rules[:n]) {
		policy.Rules = slices.Concat(file.Rules, policy.Rules)
	}
	// In the plan's own file, the top level may have lost to a flag back then.
	if p.otherPolicy {
		policy = withTopLevel(policy, file)
	}
	return policy
}

// newlyKept pins what one policy deletes and the next keeps. Comparing the two on
// one snapshot leaves alone what was marked by hand, and what has only moved up.
func newlyKept(snapshot *model.Snapshot, before, now model.Policy) (pins []model.Pin) {
	if reflect.DeepEqual(before, now) {
		return nil
	}
	old := prune.New(snapshot, before)
	next := old.WithPolicy(now)
	for e := range prune.Entry(old.Len()) {
		if row := old.Row(e); row.Verdict == model.VerdictDelete && next.Row(e).Verdict != model.VerdictDelete {
			ref := row.Digest.String()
			if row.Tag != "" {
				ref = row.Stream.String() + "@" + ref
			}
			pins = append(pins, model.Pin{Ref: ref, Reason: "the policy has come to keep it since the plan was made"})
		}
	}
	return pins
}
