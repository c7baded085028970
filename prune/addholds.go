package prune

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// addHolds holds what a tag or a digest names in the candidates, and reports whether
// a pull would succeed. A digest overrides a tag.
func (r *resolver) addHolds(ref *model.Reference, candidates []candidate, tagName string, digest model.Digest, seenByOC bool) bool {
	if digest.IsZero() {
		return r.addTagHolds(ref, candidates, cmp.Or(tagName, "latest"), seenByOC)
	}
	serving, listed := r.catalog.servingEntries(digest), false
	for _, c := range candidates {
		here := slices.DeleteFunc(slices.Clone(serving), func(e Entry) bool { return r.catalog.streamOf(e) != c.stream })
		r.holdAll(hold{ref: ref, via: c.route(), by: byDigest, seenByOC: seenByOC && c.via == ""}, digest, here)
		listed = listed || len(here) > 0
	}
	if !listed {
		r.holdAll(hold{ref: ref, via: looseDigest, by: byLooseImage}, digest, serving)
	}
	return listed && r.catalog.imageOf(digest) != none
}

func (r *resolver) addTagHolds(ref *model.Reference, candidates []candidate, name string, seenByOC bool) (served bool) {
	for _, c := range candidates {
		h := hold{ref: ref, via: c.route(), seenByOC: seenByOC && c.via == ""}
		if t := c.stream.tag(name); t != nil && len(t.Revisions) > 0 {
			h.entry = t.head
			r.holds = append(r.holds, h)
			served = served || r.catalog.entries[t.head].image != none || t.Revisions[0].Digest.IsZero()
			continue
		}
		r.addTagRequest(ref, c, model.Glob(name))
		if !c.publicHost && ref.Strength == model.InUse && ref.Form != model.Found && (ref.User.Phase == model.Active || ref.User.Phase == model.Lost) {
			c.stream.missingRequests = append(c.stream.missingRequests, h)
		}
	}
	return served
}

// holdAll puts a copy of h on each of the entries that serve the digest.
func (r *resolver) holdAll(h hold, digest model.Digest, entries []Entry) {
	for _, e := range entries {
		one := h
		one.entry = e
		if r.catalog.identify(e).digest != digest {
			one.via, one.seenByOC = h.via.then(digest.Short()+" is a child of this index"), false
		}
		r.holds = append(r.holds, one)
	}
}

// holdStreams holds the newest revisions of every tag, to the given depth.
func (r *resolver) holdStreams(h hold, candidates []candidate, depth int) {
	for _, c := range candidates {
		for _, t := range c.stream.tags {
			for position := range min(depth, len(t.Revisions)) {
				h.entry = t.head + Entry(position)
				r.holds = append(r.holds, h)
			}
		}
	}
}

func (r *resolver) addUnservedFault(ref *model.Reference, candidates []candidate, tagged bool) {
	switch {
	case len(candidates) == 0:
		r.addFault(ref, model.Broken, "there is no such stream")
	case tagged:
		r.addFault(ref, model.Broken, candidates[0].stream.Name.String()+" serves no such tag")
	default:
		r.addFault(ref, model.Broken, candidates[0].stream.Name.String()+" serves no such digest")
	}
}

// addFault notes a fault, unless the reference is a guess or holds nothing.
func (r *resolver) addFault(ref *model.Reference, verdict model.FindingVerdict, problem string) {
	if ref.Form != model.Found && ref.Strength == model.InUse {
		r.faults = append(r.faults, fault{ref, verdict, problem})
	}
}

func (c candidate) route() *route {
	if c.via == "" {
		return nil
	}
	return &route{step: c.via}
}
