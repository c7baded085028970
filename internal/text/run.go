package text

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// Restart says whether the registry has forgotten the blobs that a run deleted.
// If it has not, the result's RestartCommands follow.
func Restart(result model.Result) string {
	const owed = "A restart of the registry is still owed. For ten minutes its other replicas believe that the deleted blobs exist, and a push that reuses one would be broken. "
	switch {
	case result.Counts.Blobs == 0:
		return ""
	case result.Restarted:
		return "The registry was restarted, so that it forgets the deleted blobs."
	case result.LoneReplica:
		return "The registry has one replica, so it needs no restart."
	case len(result.RestartCommands) == 0:
		return owed + "Hold pushes back until then."
	}
	return owed + "This replaces its pods one at a time, as --restart-registry does:"
}

// PrunerWarnings has one line if an audit found something at risk, and else none.
func PrunerWarnings(audit model.Report) []string {
	count := audit.Summary[model.AtRisk]
	if count == 0 {
		return nil
	}
	return []string{"the cluster's ImagePruner will delete " + Count(count, "needed image") + " at its next run: see `prune-review audit`, and `prune-review protect`"}
}

// Summary returns the last line of oc adm prune images.
func Summary(c model.Counts) string {
	var parts []string
	for _, part := range []struct {
		format string
		count  int
	}{
		{"deleted %d image object(s)", c.Images},
		{"deleted %d image stream tag item(s)", c.Revisions},
		{"updated %d image stream(s)", c.Streams},
		{"deleted %d layer link(s)", c.LayerLinks},
		{"deleted %d manifest link(s)", c.ManifestLinks},
		{"deleted %d blob(s)", c.Blobs},
	} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf(part.format, part.count))
		}
	}
	if len(parts) == 0 {
		return "Summary: deleted 0 objects"
	}
	return "Summary: " + strings.Join(parts, ", ")
}

// Step names a stage of a run.
func Step(step model.Step) string {
	return [...]string{
		model.StepCheck:        "Check and prepare",
		model.StepCatchUp:      "Read the cluster again",
		model.StepStreams:      "Remove tag revisions",
		model.StepCatchUpAgain: "Read the cluster again",
		model.StepLinks:        "Unlink repositories",
		model.StepBlobs:        "Delete blobs",
		model.StepImages:       "Delete images",
		model.StepObjects:      "Delete objects",
		model.StepTrash:        "Move to the trash",
		model.StepPause:        "Pause pushes",
		model.StepResume:       "Resume pushes",
		model.StepRestart:      "Restart the registry",
	}[step]
}
