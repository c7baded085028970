package text

import (
	"maps"

	"github.com/prune-review/prune-review/model"
)

func init() {
	maps.Copy(wordings, map[model.Rule]wording{
		model.RuleUnreadRepository: {label: "its repository could not be read whole", fact: detail},
		model.RuleImmutable:        {label: "the registry holds the tag immutable"},
		model.RuleOtherRepository:  {label: "a repository that is left alone has it too", phrase: withDetail("%s has it too, and is left alone"), fact: detail},
		model.RuleSharesManifest:   {label: "cannot be deleted without something that is kept", phrase: withDetail("cannot be deleted without %s, which is kept"), fact: detail},
		model.RuleUnknownAge:       {label: "its age is unknown", flag: always("--age-from")},
	})
}

// Reclaim says when a registry gives some bytes back, and what its API cannot see.
func Reclaim(registry model.Capabilities) string {
	unseen := "Repositories that were not read may hold the same layers, so less may come back."
	if registry.Sees == model.SeesTags {
		unseen = "Repositories that were not read, and untagged manifests, which this registry does not list, may hold the same layers, so less may come back."
	}
	return "The space comes back " + registry.Reclaim + ". " + unseen
}

// Undo says whether, and how long, a deletion in a registry can be undone.
func Undo(registry model.Capabilities) string { return "Restore works " + registry.Undo }
