package text

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// User returns "cronjob/settle in billing", with the file or the other context
// that it came from.
func User(u model.Usage) string {
	switch {
	case u.Kind == "":
		return Safe(u.Source)
	case u.Source != "":
		return Safe(u.Object().String() + " (" + u.Source + ")")
	}
	return Safe(u.Object().String())
}

// Users names the first user and counts the others, as in
// "deployment/api in shop and 6 pods".
func Users(usages []model.Usage) string {
	if len(usages) == 0 {
		return "nothing"
	}
	others, allPods := map[model.ObjectID]bool{}, true
	for _, u := range usages[1:] {
		if u.Object() != usages[0].Object() {
			others[u.Object()] = true
			allPods = allPods && u.Kind == "Pod"
		}
	}
	switch {
	case len(others) == 0:
		return User(usages[0])
	case allPods && usages[0].Kind != "Pod":
		return User(usages[0]) + " and " + Count(len(others), "pod")
	}
	return User(usages[0]) + " and " + Number(len(others)) + " more"
}

// Revision returns "shop/api:latest #4", or "image 9f2c41d07ab3" for an
// untagged image.
func Revision(stream model.StreamName, tag string, position int, digest model.Digest) string {
	if tag == "" {
		return "image " + digest.Short()
	}
	return Safe(fmt.Sprintf("%s:%s #%d", stream, tag, position))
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
		model.StepPause:        "Pause pushes",
		model.StepResume:       "Resume pushes",
		model.StepRestart:      "Restart the registry",
	}[step]
}
