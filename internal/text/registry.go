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
		model.RuleSharesManifest:   {label: "cannot go without something that stays", phrase: withDetail("cannot go without %s, which stays"), fact: detail},
		model.RuleUnknownAge:       {label: "its age is unknown", flag: always("--age-from")},
	})
}
