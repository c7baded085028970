package text

import "github.com/prune-review/prune-review/model"

func init() {
	wordings[model.RuleStateNamespace] = wording{label: "in the state namespace"}
	wordings[model.RuleInTrash] = wording{label: "in the trash", phrase: withDetail("in the trash: %s"), fact: detail}
	wordings[model.RuleTrashExpired] = wording{label: "its time in the trash is up", phrase: withDetail("its time in the trash is up: %s"), fact: detail}
}
