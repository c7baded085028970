package leftovers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// nameLeftovers adds the group where kind, namespace and name are not enough.
func (g *graph) nameLeftovers() {
	taken := map[string]int{}
	for _, n := range g.leftovers {
		n.subject = n.String()
		taken[n.subject]++
	}
	for _, n := range g.leftovers {
		if taken[n.subject] > 1 && n.Group != "" {
			n.subject += " (" + n.Group + ")"
		}
	}
}

func (o *outcome) finding(n *node) model.Finding {
	id := n.ObjectID
	finding := model.Finding{Subject: n.subject, Verdict: o.verdict(n), Object: &id}
	add := func(rule model.Rule, message string) {
		finding.Reasons = append(finding.Reasons, model.FindingReason{Rule: rule, Message: message})
	}
	if n.found && n.Terminating {
		add(ruleTerminating, terminating(n.Object))
	}
	if finding.Verdict == model.ObjectDelete && len(o.holds[n]) > 0 {
		add(model.RuleMarkedByUser, "you marked it")
	}
	for _, rule := range keepRules {
		finding.Reasons = append(finding.Reasons, reasonsOf(rule.name, o.holds[n])...)
	}
	if n.gone {
		add(ruleRemoved, "it is no longer in the cluster")
	} else if len(o.holds[n]) == 0 {
		add(ruleRemoved, "not in the new release; "+n.dropped.origin())
	}
	return finding
}

func terminating(object model.Object) string {
	const message = "it is terminating: the cluster is deleting it already"
	if len(object.Finalizers) == 0 {
		return message
	}
	return message + ", and waits for " + strings.Join(object.Finalizers, ", ")
}

func (d *dropped) origin() string {
	if len(d.manifests) == 0 {
		return "the old owner has it"
	}
	return "it was in " + filepath.Base(d.manifests[0].Source)
}

// reasonsOf words the holds of one rule. Those that objects have become one reason.
func reasonsOf(rule model.Rule, holds []hold) []model.FindingReason {
	var reasons []model.FindingReason
	var others []hold
	for _, h := range holds {
		switch {
		case h.rule != rule:
		case h.by == nil:
			reasons = append(reasons, model.FindingReason{Rule: rule, Message: h.detail})
		default:
			others = append(others, h)
		}
	}
	if len(others) == 0 {
		return reasons
	}
	// A Deployment says more to a person than one of its pods.
	slices.SortStableFunc(others, func(a, b hold) int { return len(a.by.Owners) - len(b.by.Owners) })
	reason := model.FindingReason{Rule: rule, Message: others[0].detail + " " + nameAll(others)}
	if rule == model.RuleInUse {
		reason.Message, reason.UsedBy = "used by "+nameAll(others), seq.MapSlice(seq.Distinct(others), hold.usage)
	}
	return append(reasons, reason)
}

func nameAll(holds []hold) string {
	distinct := seq.Distinct(seq.MapSlice(holds, func(h hold) *node { return h.by }))
	if len(distinct) == 1 {
		return holds[0].by.shown().String() + ", which is kept"
	}
	return fmt.Sprintf("%s and %d more, which are kept", holds[0].by.shown(), len(distinct)-1)
}

func (h hold) usage() model.Usage {
	id := h.by.shown()
	return model.Usage{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Source: h.by.Source, Field: h.detail}
}

// shown is the node's identity, with a stand-in for a name that is not made yet.
func (n *node) shown() model.ObjectID {
	id := n.ObjectID
	if id.Name == "" {
		id.Name = n.GenerateName + "*"
	}
	return id
}
