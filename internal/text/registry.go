package text

import (
	"time"

	"github.com/prune-review/prune-review/model"
)

// Old words an age by what it counts from.
func Old(age time.Duration, source model.AgeSource) string {
	switch source {
	case model.AgeUnknown:
		return "age unknown"
	case model.AgeBuilt:
		return Age(age) + " old by its build time"
	case model.AgeFirstSeen:
		return "at least " + Age(age) + " old"
	default:
		return Age(age) + " old"
	}
}

// Dated words a revision's time by what it is.
func Dated(at time.Time, source model.AgeSource) string {
	when := at.UTC().Format("2 Jan 2006 15:04 MST")
	switch source {
	case model.AgeUnknown:
		return "pushed at an unknown time"
	case model.AgeBuilt:
		return "pushed no earlier than " + when + ", by its build time and earlier reviews"
	case model.AgeFirstSeen:
		return "first seen " + when
	default:
		return "pushed " + when
	}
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
