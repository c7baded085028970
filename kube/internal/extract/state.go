package extract

import (
	"bytes"
	"time"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// controllerOf returns the object's controlling owner, or zero. A node is left out:
// it owns its static pods, but is no workload.
func (u *Users) controllerOf(meta wire.Value, namespace string) model.ObjectID {
	for owner := range meta.Get("ownerReferences").Children() {
		if !owner.Get("controller").Bool() || owner.Get("kind").Is("Node") {
			continue
		}
		group, _, grouped := bytes.Cut(owner.Get("apiVersion").Bytes(), []byte("/"))
		if !grouped {
			group = nil
		}
		return model.ObjectID{
			Group: u.strings.of(group), Kind: u.strings.of(owner.Get("kind").Bytes()),
			Namespace: namespace, Name: u.strings.of(owner.Get("name").Bytes()),
		}
	}
	return model.ObjectID{}
}

// stateOf says whether a user of a built-in kind is idle, and when it last ran.
func stateOf(user *model.User, object wire.Value) (state model.State, lastRun time.Time) {
	suspended := object.Get("spec", "suspend").Bool()
	switch user.Kind {
	case "Deployment", "StatefulSet", "DeploymentConfig", "ReplicaSet", "ReplicationController":
		isRevision := user.Phase == model.Dormant && user.Owner.Name != ""
		if isRevision {
			return model.StateRollback, lastRun
		}
		if scaledPhase(object) == model.Dormant {
			return model.StateScaledToZero, lastRun
		}
	case "ControllerRevision":
		return model.StateRollback, lastRun
	case "CronJob":
		lastRun = object.Get("status", "lastScheduleTime").Time()
		if suspended {
			return model.StateSuspended, lastRun
		}
	case "Job":
		if user.Phase == model.Dormant {
			return model.StateFinished, jobEnd(object)
		}
		if suspended {
			return model.StateSuspended, lastRun
		}
	case "Build":
		if user.Phase == model.Dormant {
			return model.StateFinished, object.Get("status", "completionTimestamp").Time()
		}
	case "Pod":
		if user.Phase == model.Finished {
			return model.StateFinished, lastRun
		}
	}
	return model.StateActive, lastRun
}

func jobEnd(job wire.Value) time.Time {
	end := condition(job, "Complete")
	if !end.Get("status").Is("True") {
		end = condition(job, "Failed")
	}
	return end.Get("lastTransitionTime").Time()
}
