package prune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// tagPattern is one tag of a stream, or several.
type tagPattern struct {
	stream  model.StreamName
	pattern model.Glob
}

// tagRequest is a reference to tags that may have been removed.
type tagRequest struct {
	tagPattern
	ref *model.Reference
	via *route
	// publicHost is set when the pull goes to a public registry, as in candidate.
	publicHost bool
}

func (r *resolver) addTagRequest(ref *model.Reference, c candidate, pattern model.Glob) {
	r.requests = append(r.requests, tagRequest{tagPattern{c.stream.Name, pattern}, ref, c.route(), c.publicHost})
}

// requestFromDeletedStream notes a pull by tag from a stream that does not exist.
func (r *resolver) requestFromDeletedStream(ref *model.Reference, name model.StreamName, tagName string) {
	if r.catalog.byName[name] == nil && len(r.catalog.pushedTo[name])+len(r.catalog.records[name]) > 0 {
		r.requests = append(r.requests, tagRequest{tagPattern: tagPattern{name, model.Glob(cmp.Or(tagName, "latest"))}, ref: ref})
	}
}

// resolveRemovedTags holds the images that the requested tags named.
func (r *resolver) resolveRemovedTags() {
	formerImages := map[tagPattern][]formerImage{}
	for _, request := range r.requests {
		if _, done := formerImages[request.tagPattern]; !done {
			formerImages[request.tagPattern] = r.catalog.formerImages(request.stream, request.pattern)
		}
		for _, former := range formerImages[request.tagPattern] {
			if former.guessed && (request.publicHost || request.ref.Strength == model.Record) {
				continue
			}
			r.holds = append(r.holds, hold{ref: request.ref, via: request.via.then(former.why), entry: former.entry, by: byLooseImage, guessed: former.guessed})
		}
	}
}

// pinRemovedTags pins the images that a pin's removed tags named, and mentions
// those that they may have named. It reports whether it found any.
func (r *Review) pinRemovedTags(pin *model.Pin) bool {
	target, err := pin.Target()
	if err != nil || target.Digest != "" {
		return false
	}
	ref := &model.Reference{User: &model.User{Source: "the pin " + pin.Ref}, Field: "ref", Text: pin.Ref}
	formerImages := r.formerImages(target.Stream, target.Tag)
	for _, former := range formerImages {
		if former.guessed {
			r.pinMentions[former.entry] = append(r.pinMentions[former.entry], hold{ref: ref, via: &route{step: former.why}, entry: former.entry, by: byLooseImage, guessed: true})
			continue
		}
		explained := *pin
		explained.Reason = strings.TrimPrefix(pin.Reason+"; "+former.why, "; ")
		r.pins[former.entry] = cmp.Or(r.pins[former.entry], &explained)
	}
	return len(formerImages) > 0
}

// holdsOn adds the mentions by pins to the holds of the snapshot's references.
func (r *Review) holdsOn(e Entry) []hold {
	holds := r.resolved.holdsOn(e)
	if int(e) < r.revisions || len(r.pinMentions[e]) == 0 {
		return holds
	}
	return slices.Concat(holds, r.pinMentions[e])
}

// holdStrength is the strength of a hold's reference. A guess is at most a mention.
func (r *Review) holdStrength(h hold) model.Strength {
	if h.guessed {
		return max(model.Mentioned, r.strength(h.ref))
	}
	return r.strength(h.ref)
}

// neededFormerImages returns the entries that stay for a need, of those that
// the target's removed tags named or may have named.
func (r *Review) neededFormerImages(target model.Target) []Entry {
	var entries []Entry
	for _, former := range r.formerImages(target.Stream, target.Tag) {
		if r.rules[former.entry]&(inUse|pinned|mentioned) != 0 {
			entries = append(entries, former.entry)
		}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}
