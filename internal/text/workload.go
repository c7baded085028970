package text

import (
	"cmp"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// WorkloadState returns "6 pods, and 9 rollback revisions" or "scaled to 0".
func WorkloadState(w model.Workload, now time.Time) string {
	state := State(w.State, w.LastRun, now)
	switch {
	case w.State == model.StateRollback:
		return "only " + Count(w.Rollbacks, "rollback revision")
	case w.OnlyMentions && state == "":
		state = "only refers to images"
	case w.Kind == "":
		state = "a file"
	case state == "" && w.Pods > 0:
		state = Count(w.Pods, "pod")
	}
	state = cmp.Or(state, "active")
	if w.Rollbacks > 0 {
		state += ", and " + Count(w.Rollbacks, "rollback revision")
	}
	return state
}

// HeldAs says how a workload holds one revision.
func HeldAs(state model.State) string {
	if state == model.StateRollback {
		return "rollback"
	}
	return cmp.Or(State(state, time.Time{}, time.Time{}), "active")
}

// WorkloadCost says what only this workload keeps from being freed.
func WorkloadCost(w model.Workload) string {
	switch {
	case w.Frees == 0:
		return "Without it nothing more would be freed: a rule or another workload keeps its layers too."
	case w.IdleFrees == w.Frees && w.State == model.StateActive:
		return "It alone keeps " + Size(w.Frees) + " from being freed, all for what it no longer runs."
	case w.IdleFrees > 0 && w.State == model.StateActive:
		return "It alone keeps " + Size(w.Frees) + " from being freed, " + Size(w.IdleFrees) + " of it for what it no longer runs."
	}
	return "It alone keeps " + Size(w.Frees) + " from being freed."
}

// historyLimits has the patch that makes a kind forget what it no longer runs.
var historyLimits = map[model.GroupKind]string{
	{Group: "apps", Kind: "Deployment"}:                    `{"spec":{"revisionHistoryLimit":0}}`,
	{Group: "apps", Kind: "StatefulSet"}:                   `{"spec":{"revisionHistoryLimit":0}}`,
	{Group: "apps", Kind: "DaemonSet"}:                     `{"spec":{"revisionHistoryLimit":0}}`,
	{Group: "apps.openshift.io", Kind: "DeploymentConfig"}: `{"spec":{"revisionHistoryLimit":0}}`,
	{Group: "batch", Kind: "CronJob"}:                      `{"spec":{"successfulJobsHistoryLimit":0,"failedJobsHistoryLimit":0}}`,
	{Group: "build.openshift.io", Kind: "BuildConfig"}:     `{"spec":{"successfulBuildsHistoryLimit":0,"failedBuildsHistoryLimit":0}}`,
}

// Release says how a workload would let go of its images. There is no command
// for a file or another context, since it would reach the wrong place.
func Release(w model.Workload) (advice, command string) {
	patch := historyLimits[w.GroupKind()]
	switch {
	case w.Source != "":
		return "To release its images, change it in " + Safe(w.Source) + ".", ""
	case w.State != model.StateActive && w.State != model.StateRollback, w.State == model.StateRollback && w.Kind == "Secret":
		return "If its owners no longer need it, this releases its images. It cannot be undone.", ObjectCommand("delete", w.ObjectID)
	case patch != "" && (w.IdleFrees > 0 || w.Rollbacks > 0):
		return "This drops its history, so that it cannot go back to those images. A higher limit keeps that many.",
			ObjectCommand("patch", w.ObjectID) + " --type=merge -p " + ShellWord(patch)
	}
	return "To release its images, point it at others.", ObjectCommand("get", w.ObjectID) + " -o yaml"
}

// ObjectCommand returns the oc command that does something to one object.
func ObjectCommand(verb string, id model.ObjectID) string {
	command, kind := "oc ", strings.ToLower(id.Kind)
	if id.Namespace != "" {
		command += "-n " + ShellWord(id.Namespace) + " "
	}
	if strings.Contains(id.Group, ".") {
		kind += "." + id.Group
	}
	return command + verb + " " + ShellWord(kind+"/"+id.Name)
}
