package prune

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Review is the verdict on every entry of a snapshot, under a policy and the
// user's toggles. Several goroutines may read one, as long as none changes it.
type Review struct {
	*catalog
	policy model.Policy
	mode   mode
	// What follows from the policy alone is shared between clones.
	retention     []retention // by tag
	scopes        []scope     // by group
	pins          map[Entry]*model.Pin
	unmatchedPins []model.Pin
	// teamPinned holds the entries that a keep annotation pins, whatever else does.
	teamPinned   map[Entry]bool
	teamWarnings []string
	// pinMentions holds the untagged images that a pin's removed tag may have named.
	pinMentions map[Entry][]hold
	// expiredFamilies holds the indexes that have expired in the trash, and all below them.
	expiredFamilies map[imageID]bool

	rules   []RuleSet
	deleted []bool
	toggles []toggle
	history [][]toggleChange
	counters
	// scratch saves an allocation for each evaluated entry.
	scratch subject
	// queued marks the entries that redecide has reached, and is clear between its calls.
	queued []bool
	// settled holds the rules that are not evaluated: those that cannot apply in this
	// review, and in a Trial those that cannot change.
	settled RuleSet
}

// New decides every entry of the snapshot.
func New(snapshot *model.Snapshot, policy model.Policy) *Review {
	r := newReview(newCatalog(snapshot), policy, underPolicy{})
	r.decide()
	return r
}

func newReview(c *catalog, policy model.Policy, m mode) *Review {
	r := &Review{catalog: c, policy: policy, toggles: make([]toggle, len(c.entries))}
	r.retention, r.scopes, r.expiredFamilies = r.planRetention(), r.planScopes(), r.findExpiredFamilies()
	r.resolvePins()
	r.mode = m.bind(r)
	return r
}

// Snapshot returns what the review was made from.
func (r *Review) Snapshot() *model.Snapshot { return r.snapshot }

// Policy returns the policy in force.
func (r *Review) Policy() model.Policy { return r.policy }

// Len returns the number of entries.
func (r *Review) Len() int { return len(r.entries) }

// Clone returns a review that changes on its own.
func (r *Review) Clone() *Review {
	clone := *r
	clone.rules, clone.deleted, clone.toggles = slices.Clone(r.rules), slices.Clone(r.deleted), slices.Clone(r.toggles)
	clone.history, clone.counters, clone.scratch, clone.queued = slices.Clone(r.history), r.cloneCounters(), subject{}, nil
	return &clone
}

// WithPolicy decides everything anew, and keeps the toggles and their history.
func (r *Review) WithPolicy(policy model.Policy) *Review {
	next := newReview(r.catalog, policy, r.mode)
	copy(next.toggles, r.toggles)
	next.history = slices.Clone(r.history)
	next.decideEveryEntry()
	next.counters = r.cloneCounters()
	for e := range Entry(len(r.entries)) {
		next.countEntry(e, holdChange(!r.deleted[e], !next.deleted[e]))
		next.showKeep(e)
	}
	for image := range imageID(len(r.images)) {
		next.countImage(image, holdChange(r.holdsImage(image), next.holdsImage(image)))
	}
	return next
}

// Row is the columns of one entry.
type Row struct {
	// Stream is the origin of an untagged image, whose Tag is empty.
	Stream   model.StreamName
	Tag      string
	Position int // 1 is the newest
	Digest   model.Digest
	Created  time.Time
	Age      model.AgeSource // what Created is
	Group    Group
	Verdict  model.Verdict
	// Toggled is set when the user has overruled the policy; Locked when the
	// user cannot.
	Toggled, Locked bool
	// Size is the whole image with its children. Stored is the part that no
	// other row shares, and Frees is how much of that goes.
	Size, Stored, Frees int64
	Platforms           int // 0 unless it is an index
}

// Row returns e's columns, without allocating.
func (r *Review) Row(e Entry) Row {
	id := r.identify(e)
	row := Row{
		Stream: id.stream, Tag: id.tag, Position: id.position, Digest: id.digest, Created: id.created, Age: r.ageSource(e),
		Group: r.entries[e].group, Verdict: r.verdict(e),
		Toggled: r.toggles[e].overrules(), Locked: r.locked(e),
		Stored: r.entryStored[e], Frees: r.freeable(r.entryFreed[e]),
	}
	if image := r.entries[e].image; image != none {
		row.Size, row.Platforms = r.sizes[image], len(r.images[image].Children)
	}
	return row
}

func (r *Review) verdict(e Entry) model.Verdict {
	switch set := r.rules[e]; {
	case r.deleted[e]:
		return model.VerdictDelete
	case set&inUse != 0:
		return model.VerdictInUse
	case set&pinned != 0:
		return model.VerdictPinned
	case set&mentioned != 0:
		return model.VerdictMentioned
	}
	return model.VerdictKeep
}
