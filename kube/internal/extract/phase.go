package extract

import (
	"slices"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

func dormant(wire.Value) model.Phase { return model.Dormant }

func podPhase(pod wire.Value) model.Phase {
	switch string(pod.Get("status", "phase").Bytes()) {
	case "Running", "Pending":
		return model.Active
	case "Succeeded", "Failed":
		return model.Finished
	}
	return model.Lost
}

func scaledPhase(set wire.Value) model.Phase {
	replicas := set.Get("spec", "replicas")
	return dormantIf(replicas.Exists() && replicas.Int() == 0)
}

func jobPhase(job wire.Value) model.Phase {
	return dormantIf(condition(job, "Complete").Get("status").Is("True") || condition(job, "Failed").Get("status").Is("True"))
}

func buildPhase(build wire.Value) model.Phase {
	return dormantIf(inPhase("Complete", "Failed", "Error", "Cancelled")(build))
}

func dormantIf(isDormant bool) model.Phase {
	if isDormant {
		return model.Dormant
	}
	return model.Active
}

func condition(object wire.Value, name string) wire.Value {
	for entry := range object.Get("status", "conditions").Children() {
		if entry.Get("type").Is(name) {
			return entry
		}
	}
	return wire.Value{}
}

func hasEnded(run wire.Value) bool {
	status := condition(run, "Succeeded").Get("status")
	return status.Is("True") || status.Is("False")
}

func inPhase(phases ...string) func(wire.Value) bool {
	return func(object wire.Value) bool { return slices.ContainsFunc(phases, object.Get("status", "phase").Is) }
}
