package prune

import (
	"fmt"

	"github.com/prune-review/prune-review/model"
)

// midPushWarnings counts the untagged images that stay only because their
// index may be on its way. No setting says so, so the user would expect them to go.
func (r *Review) midPushWarnings(cares concern) []string {
	beingPushed, kept := setOf(model.RuleBeingPushed), 0
	for e := Entry(r.revisions); int(e) < len(r.entries); e++ {
		if !r.deleted[e] && r.rules[e]&(locking|keeping) == beingPushed && r.concernsEntry(cares, e) {
			kept++
		}
	}
	if kept == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d untagged image(s) are kept only because they are under %.0f minutes old, and may be part of a push: run again later to delete them",
		kept, r.pushGrace().Minutes())}
}
