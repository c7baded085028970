package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// SavedPlan is a plan as the upper bound of a later review.
type SavedPlan struct {
	Cluster model.Cluster

	path     string
	inputs   model.Inputs
	signed   policy.Signed
	approval *prune.Approval
	removed  []model.RemovedRevision
}

// ReadPlan refuses a plan whose inputs have gone, or of which a flag could keep nothing.
func ReadPlan(path string, flags policy.Flags) (*SavedPlan, error) {
	plan, err := files.ReadPlan(path)
	if err != nil {
		return nil, err
	}
	if err := flags.CheckAgainst(plan.Policy); err != nil {
		return nil, err
	}
	for _, name := range append([]string{plan.Inputs.Policy}, plan.Inputs.InUse...) {
		if policy.IsFile(name) && !folders.Exists(name) {
			return nil, fmt.Errorf("%s was made with %s, which cannot be read now\n"+
				"it may protect something: put it back, or correct its path under \"inputs\" in the plan", path, name)
		}
	}
	return &SavedPlan{
		Cluster: plan.Cluster, path: path, inputs: plan.Inputs,
		signed:   policy.Signed{Policy: plan.Policy, Name: plan.Inputs.Policy},
		approval: prune.Approve(plan, flags.Insisted()...), removed: plan.RemovedRevisions(),
	}, nil
}

// addInputs makes a review read whatever the plan was made with.
func (p *SavedPlan) addInputs(given model.Inputs) model.Inputs {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	given.Policy = cmp.Or(given.Policy, p.inputs.Policy)
	given.InUse = union(p.inputs.InUse, given.InUse)
	given.AlsoContexts = union(p.inputs.AlsoContexts, given.AlsoContexts)
	given.Helm = given.Helm || p.inputs.Helm
	return given
}

// Spared returns what a saved plan deletes and the review of it keeps. Without such a plan there is none.
func (s *Session) Spared(review *prune.Review) []model.Event {
	if s.options.Plan == nil {
		return nil
	}
	return review.Spared()
}

// RequireCluster refuses the file at path, a plan or a journal, if it was made for another cluster.
func RequireCluster(path string, madeFor, connected model.Cluster) error {
	if strings.TrimSuffix(madeFor.Server, "/") == strings.TrimSuffix(connected.Server, "/") {
		return nil
	}
	return fault.OtherCluster.Errorf("%s is for %s, but you are connected to %s\nlog in there", path, madeFor.Server, connected.Server)
}

// shortfallWarnings says why a saved plan frees less than was signed off, if it does.
func shortfallWarnings(review *prune.Review) []string {
	signedOff, causes := review.Shortfall()
	if len(causes) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the plan frees %s less than the %s that was signed off: %s",
		text.Size(signedOff-review.Summary().FreedBytes), text.Size(signedOff), strings.Join(causes, "; "))}
}
