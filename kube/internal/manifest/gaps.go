package manifest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// missingNamespaces returns those that an image was pushed to, and of
// which the dump has no stream. A must-gather also lacks the workloads of each
// namespace that it has no folder for, whatever streams were added to it.
func missingNamespaces(s *model.Snapshot, gather mustGather) []string {
	missing, hasStreams := map[string]bool{}, map[string]bool{}
	for _, stream := range s.Streams {
		namespace := stream.Name.Namespace
		hasStreams[namespace] = true
		if gather.found && !gather.namespaces[namespace] {
			missing[namespace] = true
		}
	}
	for _, image := range s.Images {
		if namespace := image.Origin.Namespace; image.Managed && namespace != "" && !hasStreams[namespace] {
			missing[namespace] = true
		}
	}
	return slices.Sorted(maps.Keys(missing))
}

func missingNamespacesWarning(missing []string, gather mustGather) string {
	const shown = 10
	names := text.Some(missing, shown)
	cause := "left out, or emptied since the push"
	if gather.found {
		cause = "a must-gather has only the platform's namespaces"
	}
	return fmt.Sprintf("the dump lacks namespaces that images were pushed to (%s): %s; nothing in them is marked, nor is any untagged image, which they may list",
		cause, names)
}
