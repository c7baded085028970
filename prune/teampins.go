package prune

import (
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// resolveTeamPins pins what each stream's keep annotation names. An annotation
// reaches no further than its own stream, since anyone who has one can write it.
func (r *Review) resolveTeamPins() {
	if r.policy.IgnoreTeamPins {
		return
	}
	for i := range r.streams {
		s := &r.streams[i]
		if s.Keep == "" {
			continue
		}
		entries, err := parseKeep(s.Keep)
		if err != nil {
			r.lockStream(s, err)
		}
		for _, entry := range entries {
			if !r.pinKeepEntry(s, entry) {
				r.teamWarnings = append(r.teamWarnings, fmt.Sprintf("%.80s, in the annotation %s of %s, matches no revision", entry.text, model.KeepAnnotation, s.Name))
			}
		}
	}
}

// lockStream pins all of a stream, because it is unknown what its team meant to keep.
func (r *Review) lockStream(s *stream, problem error) {
	r.teamWarnings = append(r.teamWarnings, fmt.Sprintf("all of %s is kept until its annotation %s is corrected: %v", s.Name, model.KeepAnnotation, problem))
	pin := &model.Pin{Ref: s.Name.String() + ":*", Reason: "the stream's annotation does not parse", Owner: s.Name.Namespace, Source: model.KeepAnnotation}
	r.addTeamPin(pin, slices.Concat(r.findListed(model.Target{Stream: s.Name}), r.pushedTo[s.Name]))
}

// pinKeepEntry reports whether the entry names anything.
func (r *Review) pinKeepEntry(s *stream, entry keepEntry) (matched bool) {
	pinOf := func(ref string) *model.Pin {
		return &model.Pin{Ref: s.Name.String() + ref, Reason: entry.reason, Owner: s.Name.Namespace, Source: model.KeepAnnotation}
	}
	if entry.tag != "" {
		pin := pinOf(":" + string(entry.tag))
		entries := r.pinnedBy(*pin)
		r.addTeamPin(pin, entries)
		matched = r.pinRemovedTags(pin) || len(entries) > 0
	}
	if entry.digest != "" {
		entries := slices.DeleteFunc(r.findListed(model.Target{Digest: entry.digest}), func(e Entry) bool { return !r.belongsTo(e, s) })
		r.addTeamPin(pinOf("@"+entry.digest), entries)
		matched = matched || len(entries) > 0
	}
	return matched
}

// belongsTo reports whether the stream lists the entry, or is known to have listed its untagged image.
func (r *Review) belongsTo(e Entry, s *stream) bool {
	id := r.identify(e)
	removedHere := func(record *model.RemovedRevision) bool { return record.Digest == id.digest }
	return id.stream == s.Name || id.tag == "" && slices.ContainsFunc(r.records[s.Name], removedHere)
}

func (r *Review) addTeamPin(pin *model.Pin, entries []Entry) {
	for _, e := range entries {
		r.pins[e], r.teamPinned[e] = pin, true
	}
}
