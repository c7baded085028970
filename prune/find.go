package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Find returns the entries that a target names, in order: every revision of a
// matching tag, and for a digest also the indexes above it. For a removed tag, it
// returns the images that it may have named, as far as something needs them.
func (r *Review) Find(target model.Target) []Entry {
	found := r.findListed(target)
	if len(found) == 0 && target.Digest == "" && target.Tag != "" {
		return r.neededFormerImages(target)
	}
	return found
}

func (r *Review) findListed(target model.Target) []Entry {
	var found []Entry
	if target.Digest != "" {
		for _, digest := range r.digestsStarting(target.Digest) {
			found = append(found, r.servingEntries(digest)...)
		}
	} else if s := r.byName[target.Stream]; s != nil {
		for i := range s.tags {
			for e := range s.tags[i].all() {
				found = append(found, e)
			}
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(e Entry) bool {
		id := r.identify(e)
		return target.Stream != (model.StreamName{}) && id.stream != target.Stream ||
			target.Digest == "" && target.Tag != "" && !target.Tag.Match(id.tag)
	})
}

func (r *Review) resolvePins() {
	r.pins, r.pinMentions = map[Entry]*model.Pin{}, map[Entry][]hold{}
	r.teamPinned = map[Entry]bool{}
	r.resolveTeamPins()
	for i := range r.policy.Pins {
		pin := &r.policy.Pins[i]
		if !pin.HoldsAt(r.snapshot.Taken) {
			continue
		}
		entries := r.pinnedBy(*pin)
		for _, e := range entries {
			r.pins[e] = pin
		}
		if namesRemovedTag := r.pinRemovedTags(pin); len(entries) == 0 && !namesRemovedTag {
			r.unmatchedPins = append(r.unmatchedPins, *pin)
		}
	}
}

func (r *Review) pinnedBy(pin model.Pin) (entries []Entry) {
	for _, target := range r.targetsOf(pin) {
		entries = append(entries, r.pinnedAs(target)...)
	}
	return entries
}

func (r *Review) pinnedAs(target model.Target) []Entry {
	entries := r.findListed(target)
	if target.Digest == "" {
		return slices.DeleteFunc(entries, func(e Entry) bool { return e != r.tagOf(e).head })
	}
	if len(entries) == 0 {
		// The stream has lost the revision, but its image may yet be saved.
		return r.findListed(model.Target{Digest: target.Digest})
	}
	return entries
}

// Relevant returns the snapshot without the guessed references that lead
// nowhere. Those are pieces of arguments and env values, which may be secret.
func (r *Review) Relevant() *model.Snapshot {
	holding := r.holding()
	slim := *r.snapshot
	slim.References = nil
	for i := range r.snapshot.References {
		if ref := &r.snapshot.References[i]; ref.Form != model.Found || holding[ref] {
			slim.References = append(slim.References, *ref)
		}
	}
	return &slim
}
