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
	// What follows from the policy alone is shared between clones.
	retention []retention // by tag
	scopes    []scope     // by group
	pins      map[Entry]*model.Pin
	idlePins  []model.Pin
	// pinMentions holds the untagged images that a pin's removed tag may have named.
	pinMentions map[Entry][]hold
	// approval and grants are set when the review only narrows a plan.
	approval *Approval
	grants   []*grant
	// markedByHand holds the images that only an edit of the plan's file releases.
	markedByHand map[imageID]bool

	rules   []RuleSet
	deleted []bool
	toggles []toggle
	history [][]change
	counters
	// scratch saves an allocation for each evaluated entry.
	scratch subject
}

// New decides every entry of the snapshot.
func New(snapshot *model.Snapshot, policy model.Policy) *Review {
	r := newReview(newCatalog(snapshot), policy, nil)
	r.decide()
	return r
}

func newReview(c *catalog, policy model.Policy, approval *Approval) *Review {
	r := &Review{catalog: c, policy: policy, approval: approval, toggles: make([]toggle, len(c.entries))}
	r.retention, r.scopes = r.planRetention(), r.planScopes()
	r.placePins()
	if approval != nil {
		r.placeGrants()
	}
	return r
}

func (r *Review) decide() {
	r.settleAll()
	r.counters = newCounters(r.catalog)
	for e := range Entry(len(r.entries)) {
		r.countEntry(e, holdChange(false, !r.deleted[e]))
		if r.toggles[e].overrules() {
			r.countToggle(e, 1)
		}
		r.showKeep(e)
	}
	for image := range imageID(len(r.images)) {
		r.countImage(image, holdChange(false, r.holdsImage(image)))
	}
}

func (r *Review) settleAll() {
	all := make([]Entry, len(r.entries))
	for i := range all {
		all[i] = Entry(i)
	}
	r.rules, r.deleted = make([]RuleSet, len(all)), slices.Repeat([]bool{true}, len(all))
	r.settle(all)
}

func (r *Review) holdsImage(id imageID) bool {
	_, held := r.imageReason(id)
	return held
}

func (r *Review) evaluate(e Entry) RuleSet {
	r.scratch.load(r, e)
	return r.scratch.applying()
}

// imageReason tells why an Image stays even when all its entries go. An
// untagged image has these rules on its entry, where the user can overrule them.
func (r *Review) imageReason(id imageID) (model.Reason, bool) {
	image := &r.images[id]
	age := r.age(image.Created)
	switch {
	case r.isUntagged(id):
		return model.Reason{}, false
	case r.policy.Namespace != "":
		return model.Reason{Rule: model.RuleNamespace, Detail: r.policy.Namespace}, true
	case r.policy.UntagOnly:
		return model.Reason{Rule: model.RuleUntagOnly}, true
	case r.policy.KeepImported && !image.Managed:
		return model.Reason{Rule: model.RuleImported}, true
	case r.approval != nil && !r.markedByHand[id]:
		return model.Reason{Rule: model.RuleChanged, Detail: pushedAgain}, !r.approval.covers(image)
	case r.isYoung(age):
		return model.Reason{Rule: model.RuleKeepYoungerThan, Age: age, MaxAge: time.Duration(r.policy.KeepYoungerThan)}, true
	case r.firstListing[id] == none && age < r.pushGrace():
		return model.Reason{Rule: model.RuleBeingPushed, Age: age, MaxAge: r.pushGrace()}, true
	}
	return model.Reason{}, false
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
	clone.history, clone.counters, clone.scratch = slices.Clone(r.history), r.cloneCounters(), subject{}
	return &clone
}

// WithPolicy decides everything anew, and keeps the toggles and their history.
func (r *Review) WithPolicy(policy model.Policy) *Review {
	next := newReview(r.catalog, policy, r.approval)
	copy(next.toggles, r.toggles)
	next.history = slices.Clone(r.history)
	next.settleAll()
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
		Stream: id.stream, Tag: id.tag, Position: id.position, Digest: id.digest, Created: id.created,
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
