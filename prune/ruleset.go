package prune

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// RuleSet is a set of rules. It is comparable, so it can key a cache.
type RuleSet uint64

// All yields the rules in the set, strongest first.
func (set RuleSet) All() iter.Seq[model.Rule] {
	return func(yield func(model.Rule) bool) {
		for i := range rules {
			if set&(1<<i) != 0 && !yield(rules[i].name) {
				return
			}
		}
	}
}

func setWhere(in func(rule) bool) (set RuleSet) {
	for i, r := range rules {
		if in(r) {
			set |= 1 << i
		}
	}
	return set
}

// ruleNamed holds the set of each rule alone.
var ruleNamed = func() map[model.Rule]RuleSet {
	sets := map[model.Rule]RuleSet{}
	for i, r := range rules {
		sets[r.name] = 1 << i
	}
	return sets
}()

func setOf(names ...model.Rule) RuleSet {
	return setWhere(func(r rule) bool { return slices.Contains(names, r.name) })
}

var (
	locking  = setWhere(func(r rule) bool { return r.effect == model.Locks })
	keeping  = setWhere(func(r rule) bool { return r.effect == model.Keeps })
	deleting = setWhere(func(r rule) bool { return r.effect == model.Deletes })

	inUse     = setOf(model.RuleInUse, model.RulePointedAt)
	pinned    = setOf(model.RulePinned)
	mentioned = setOf(model.RuleMentioned)
	untagOnly = setOf(model.RuleUntagOnly)
	// readAge are the rules that look at a subject's age.
	readAge = setOf(model.RuleKeepYoungerThan, model.RuleBeingPushed)
)

// The rules that are asked about each kind of entry.
var (
	rulesForNewest   = rulesFor(newestRevision)
	rulesForOlder    = rulesFor(olderRevision)
	rulesForUntagged = rulesFor(untaggedImage)
)

func rulesFor(kind entryKinds) RuleSet {
	return setWhere(func(r rule) bool { return r.kinds == 0 || r.kinds&kind != 0 })
}

func (s *subject) applyingExcept(skipped RuleSet) (set RuleSet) {
	asked := rulesForOlder
	if s.isUntagged() {
		asked = rulesForUntagged
	} else if s.isNewest() {
		asked = rulesForNewest
	}
	for left := asked &^ skipped; left != 0; left &= left - 1 {
		if i := bits.TrailingZeros64(uint64(left)); rules[i].applies(s) {
			set |= 1 << i
		}
	}
	return set
}
