package cli

import (
	"fmt"
	"io"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// The lines of oc adm prune images, which scripts parse.

func writeOpening(w io.Writer, policy model.Policy) {
	if policy.KeepBlobs {
		_, _ = fmt.Fprintln(w, "Only API objects will be removed.  No modifications to the image registry will be made.")
	}
}

func writeDeleted(w io.Writer, event model.Event) {
	var line string
	switch {
	case event.Subject != "": // only any registry names what it deleted
		line = registryLine(event)
	case event.Step == model.StepTrash:
		return // oc has no such line
	case event.Step == model.StepStreams:
		line = fmt.Sprintf("Deleting %d items from image stream %s", event.Count, event.Stream)
	case event.Step == model.StepLinks && event.Manifest:
		line = "Deleting manifest link " + event.Digest.String() + " in repository " + event.Stream.String()
	case event.Step == model.StepLinks:
		line = "Deleting layer link " + event.Digest.String() + " in repository " + event.Stream.String()
	case event.Step == model.StepBlobs:
		line = "Deleting blob " + event.Digest.String()
	default:
		line = "Deleting image " + event.Digest.String()
	}
	_, _ = io.WriteString(w, text.Safe(line)+"\n")
}

// noteDryRun says, in oc's words, that nothing is changed, and what --confirm would do.
func (a *app) noteDryRun(action string) {
	a.note("Dry run enabled - no modifications will be made. Add --confirm to %s", action)
}
