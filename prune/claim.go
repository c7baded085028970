package prune

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// claim holds what a tag or a digest names in the places, and reports whether
// a pull would succeed. A digest overrides a tag.
func (r *resolver) claim(ref *model.Reference, places []place, tagName string, digest model.Digest, stock bool) bool {
	if digest.IsZero() {
		return r.claimTag(ref, places, cmp.Or(tagName, "latest"), stock)
	}
	servers, listed := r.servers(digest), false
	for _, p := range places {
		here := slices.DeleteFunc(slices.Clone(servers), func(e Entry) bool { return r.streamOf(e) != p.stream })
		r.holdAll(hold{ref: ref, via: p.route(), by: byDigest, stock: stock && p.via == ""}, digest, here)
		listed = listed || len(here) > 0
	}
	if !listed {
		r.holdAll(hold{ref: ref, via: looseDigest, by: byLooseImage}, digest, servers)
	}
	return listed && r.imageOf(digest) != none
}

func (r *resolver) claimTag(ref *model.Reference, places []place, name string, stock bool) (served bool) {
	for _, p := range places {
		h := hold{ref: ref, via: p.route(), stock: stock && p.via == ""}
		if t := p.stream.tag(name); t != nil && len(t.Revisions) > 0 {
			h.entry = t.head
			r.holds = append(r.holds, h)
			served = served || r.entries[t.head].image != none || t.Revisions[0].Digest.IsZero()
			continue
		}
		r.request(ref, p, model.Glob(name))
		if !p.namesake && ref.Strength == model.InUse && ref.Form != model.Found && (ref.User.Phase == model.Active || ref.User.Phase == model.Lost) {
			p.stream.missingRequests = append(p.stream.missingRequests, h)
		}
	}
	return served
}

// holdAll puts a copy of h on each of the entries that serve the digest.
func (r *resolver) holdAll(h hold, digest model.Digest, entries []Entry) {
	for _, e := range entries {
		one := h
		one.entry = e
		if r.identify(e).digest != digest {
			one.via, one.stock = h.via.then(digest.Short()+" is a child of this index"), false
		}
		r.holds = append(r.holds, one)
	}
}

// holdStreams holds the newest revisions of every tag, to the given depth.
func (r *resolver) holdStreams(h hold, places []place, depth int) {
	for _, p := range places {
		for _, t := range p.stream.tags {
			for position := range min(depth, len(t.Revisions)) {
				h.entry = t.head + Entry(position)
				r.holds = append(r.holds, h)
			}
		}
	}
}

func (r *resolver) reportUnserved(ref *model.Reference, places []place, tagged bool) {
	switch {
	case len(places) == 0:
		r.report(ref, model.Broken, "there is no such stream")
	case tagged:
		r.report(ref, model.Broken, places[0].stream.Name.String()+" serves no such tag")
	default:
		r.report(ref, model.Broken, places[0].stream.Name.String()+" serves no such digest")
	}
}

// report notes a fault, unless the reference is a guess or holds nothing.
func (r *resolver) report(ref *model.Reference, verdict model.FindingVerdict, problem string) {
	if ref.Form != model.Found && ref.Strength == model.InUse {
		r.faults = append(r.faults, fault{ref, verdict, problem})
	}
}

func (p place) route() *route {
	if p.via == "" {
		return nil
	}
	return &route{step: p.via}
}
