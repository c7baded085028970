package text

import (
	"regexp"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Workload returns "cronjob/settle in billing", as User does.
func Workload(id model.ObjectID, source string) string {
	return User(model.Usage{Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Source: source})
}

// Holder returns "deployment/api in shop → 1 replica set → 6 pods".
func Holder(h model.Holder) string {
	steps := []string{Workload(h.Workload, h.Source)}
	if h.Replicas > 0 {
		steps[0] += " and " + Count(h.Replicas, "pod") + " like it"
	}
	for _, members := range h.Members {
		steps = append(steps, Count(members.Count, kindInWords(members.Kind)))
	}
	return strings.Join(steps, " → ")
}

// FieldOf returns the field of a holder's usage, after its object if that is not the workload itself.
func FieldOf(h model.Holder, u model.Usage) string {
	if u.Object() == h.Workload {
		return Safe(u.Field)
	}
	return Safe(strings.ToLower(u.Kind) + "/" + u.Name + ": " + u.Field)
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func kindInWords(kind string) string {
	return Safe(strings.ToLower(wordStart.ReplaceAllString(kind, "$1 $2")))
}

// State says why a workload is idle, as in "finished 29d ago". It is empty for an active one.
func State(state model.State, lastRun, now time.Time) string {
	ago := Age(now.Sub(lastRun)) + " ago"
	switch {
	case state == model.StateFinished && !lastRun.IsZero():
		return "finished " + ago
	case state == model.StateSuspended && !lastRun.IsZero():
		return "suspended, last ran " + ago
	}
	return [...]string{
		model.StateActive: "", model.StateScaledToZero: "scaled to 0", model.StateSuspended: "suspended",
		model.StateFinished: "finished", model.StateRollback: "kept for a rollback",
	}[state]
}

// HoldersHeading heads the holders of one strength.
func HoldersHeading(strength model.Strength) string {
	return UsersHeading([...]model.Rule{model.InUse: model.RuleInUse, model.Mentioned: model.RuleMentioned, model.Record: model.RuleRecord}[strength])
}
