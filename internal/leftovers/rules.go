package leftovers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/model"
)

// The rules of this review, beside model.RuleInUse and the user's own.
const (
	ruleUnknown      model.Rule = "unknown"
	ruleSystem       model.Rule = "system"
	ruleHoldsRelease model.Rule = "holds-release"
	ruleKeepMarker   model.Rule = "keep-marker"
	ruleHoldsData    model.Rule = "holds-data"
	ruleOtherOwner   model.Rule = "other-owner"
	ruleDiverged     model.Rule = "diverged"
	ruleLabelOnly    model.Rule = "label-only"
	ruleTerminating  model.Rule = "terminating"
	ruleRemoved      model.Rule = "removed-from-release"
)

// keepRule is one ground for keeping a leftover.
type keepRule struct {
	name   model.Rule
	locked bool
	// check words the part of the rule that depends on no other verdict, or
	// returns "". The rest is in decide.
	check func(*graph, *node) string
}

// keepRules all run for every leftover, so that each reason can be shown.
var keepRules = []keepRule{
	{ruleUnknown, true, (*graph).unread},
	{ruleSystem, true, (*graph).system},
	{ruleHoldsRelease, true, (*graph).releasedUnderAnotherName},
	{ruleKeepMarker, true, (*graph).marked},
	{ruleHoldsData, false, (*graph).data},
	{ruleOtherOwner, false, (*graph).otherOwner},
	{model.RuleInUse, false, nil},
	{ruleDiverged, false, (*graph).diverged},
	{ruleLabelOnly, false, (*graph).labelOnly},
	{model.RuleKeptByUser, false, nil},
}

func locks(rule model.Rule) bool {
	return slices.ContainsFunc(keepRules, func(r keepRule) bool { return r.name == rule && r.locked })
}

func (g *graph) unread(n *node) string {
	if g.live == nil {
		return ""
	}
	if why := g.live.Unread[n.ObjectID]; why != "" || !n.found {
		return cmp.Or(why, "it was not read")
	}
	// Operators make a custom resource the owner of the objects that they install.
	if id, ok := g.unreadNew[n.Namespace]; ok && n.dropped.stage == kinds.Custom {
		return "it may own the new side's " + id.String() + ", which could not be read"
	}
	return ""
}

func (*graph) system(n *node) string {
	reserved := n.Name == "default" || n.Name == "openshift" ||
		strings.HasPrefix(n.Name, "kube-") || strings.HasPrefix(n.Name, "openshift-")
	if isNamespace(n.ObjectID) && reserved {
		return "the cluster itself needs this namespace"
	}
	return ""
}

// releasedUnderAnotherName catches an object that the new side has under another identity: in
// another group, or with no namespace and so in the wrong one.
func (g *graph) releasedUnderAnotherName(n *node) string {
	if twin := g.byUID[n.identity()]; twin != nil && twin.released {
		return fmt.Sprintf("it is the same object as the new side's %s (%s)", twin.ObjectID, twin.Group)
	}
	if twin, ok := g.diff.assumed[withoutNamespace(n.ObjectID)]; ok && g.live != nil && !g.byID[twin].found {
		return fmt.Sprintf("the new side has it with no namespace, and it was not found in %s: is that its namespace?", twin.Namespace)
	}
	return ""
}

func (*graph) marked(n *node) string {
	if marker := keepMarker(n.Object); marker != "" {
		return "marked " + marker
	}
	for _, manifest := range n.dropped.manifests {
		if marker := keepMarker(manifest); marker != "" {
			return "marked " + marker + " in " + manifest.Source
		}
	}
	return ""
}

func (g *graph) data(n *node) string {
	if !holdsData(n.ObjectID) {
		return ""
	}
	if !isDefinition(n.ObjectID) {
		return kinds.Of(n.ObjectID).Data + " would go too, which the backup cannot bring back"
	}
	if g.live != nil {
		if count, counted := g.live.Instances[n.ObjectID]; counted {
			if count == 1 {
				return "its 1 instance would go too"
			}
			return fmt.Sprintf("its %d instances would go too", count)
		}
	}
	return "its instances would go too; they were not counted"
}

func (g *graph) otherOwner(n *node) string {
	if revision, ok := g.diff.deployed[n.ObjectID]; ok {
		return "it is still in " + revision + ", which is deployed"
	}
	for _, t := range trackersOf(n.Object) {
		written := slices.ContainsFunc(n.dropped.manifests, func(m model.Object) bool { return slices.Contains(trackersOf(m), t) })
		if !written && !g.trackers[t] {
			return "the " + t.String() + " tracks it"
		}
	}
	for _, owner := range n.Owners {
		unseen := owner.Controller && g.byUID[owner.UID] == nil && !g.oldOwners[owner.UID]
		if unseen && (g.live == nil || !g.live.Absent[owner.ObjectID]) {
			return "its controller " + owner.String() + " may be kept"
		}
	}
	return ""
}

func (*graph) labelOnly(n *node) string {
	if len(n.dropped.manifests) == 0 && !n.dropped.owned {
		return "only its labels tie it to the old release"
	}
	return ""
}
