package prune

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Rules returns the rules behind e's verdict: those that Reasons gives facts for.
func (r *Review) Rules(e Entry) RuleSet {
	set := r.rules[e]
	if r.deleted[e] || set&(locking|keeping) == 0 {
		return set
	}
	return set &^ deleting
}

// Reasons returns every ground for e's verdict. The user's toggle comes first,
// followed by what it overrules. A deleted revision whose image stays says why.
func (r *Review) Reasons(e Entry) []model.Reason { return r.reasons(e, nil) }

// BriefReasons is Reasons with only the first 20 usages of each, so that it is
// quick however many pods there are.
func (r *Review) BriefReasons(e Entry) []model.Reason { return r.reasons(e, cutAll) }

func (r *Review) reasons(e Entry, cut cutter) []model.Reason {
	s, set := r.subjectOf(e), r.Rules(e)
	s.cut = cut
	reasons := make([]model.Reason, 0, bits.OnesCount64(uint64(set)))
	for i := range rules {
		if set&(1<<i) == 0 {
			continue
		}
		reason := rules[i].reason(&s)
		if set&locking == 0 && (reason.Rule == model.RuleKeptByUser || reason.Rule == model.RuleMarkedByUser) {
			reasons = slices.Insert(reasons, 0, reason)
		} else {
			reasons = append(reasons, reason)
		}
	}
	if image := r.entries[e].image; r.deleted[e] && image != none && r.imageHolds[image] > 0 {
		reasons = append(reasons, model.Reason{Rule: model.RuleListed, Detail: r.holderOf(image, r.streamOf(e))})
	}
	return reasons
}

// highestHolder is how many levels of indexes holderOf climbs. Climbing a whole
// chain for each of its entries would take the square of its depth.
const highestHolder = 8

// holderOf names what keeps a held image, as seen from a stream.
func (r *Review) holderOf(image imageID, from *stream) string {
	level := []imageID{image}
	for range highestHolder {
		var above []imageID
		for _, held := range level {
			if e := r.firstKeptListing(held); e != none {
				return r.holderName(e, from)
			}
			above = append(above, r.parentsOf(held)...)
		}
		slices.Sort(above)
		if level = slices.DeleteFunc(slices.Compact(above), func(index imageID) bool { return r.imageHolds[index] == 0 }); len(level) == 0 {
			return "an untagged image"
		}
	}
	return "part of the index " + r.images[level[0]].Digest.Short()
}

func (r *Review) holderName(e Entry, from *stream) string {
	switch holder := r.identify(e); {
	case holder.tag == "":
		return "part of the untagged index " + holder.digest.Short()
	case r.streamOf(e) == from:
		return holder.tag
	default:
		return holder.stream.String() + ":" + holder.tag
	}
}

// Explain returns all that is known about e's verdict.
func (r *Review) Explain(e Entry) model.Explanation { return r.explain(e, nil) }

// ExplainBriefly is Explain with the reasons of BriefReasons.
func (r *Review) ExplainBriefly(e Entry) model.Explanation { return r.explain(e, cutAll) }

func (r *Review) explain(e Entry, cut cutter) model.Explanation {
	s := r.subjectOf(e)
	s.cut = cut
	x := model.Explanation{PlanRevision: r.planRevision(e, cut), Verdict: r.verdict(e), AtRisk: r.AtRisk(e)}
	x.Holders, x.MoreHolders = r.holders(e)
	for i, rule := range rules {
		if applies := r.rules[e]&(1<<i) != 0; applies || rule.shownIf != nil && rule.shownIf(&s) {
			x.Checks = append(x.Checks, model.Check{Reason: rule.reason(&s), Effect: rule.effect, Applies: applies})
		}
	}
	if s.image == nil {
		return x
	}
	x.Imported, x.Content = !s.image.Managed, r.content(e)
	for _, child := range s.image.Children {
		x.Platforms = append(x.Platforms, cmp.Or(child.Platform, "unknown"))
	}
	r.divideStorage(e, &x)
	return x
}

func (r *Review) divideStorage(e Entry, x *model.Explanation) {
	image := r.entries[e].image
	own := map[model.BlobID]int{}
	for _, member := range r.family(image) {
		for _, blob := range r.images[member].Blobs {
			own[blob] += min(1, int(r.imageHolds[member]))
		}
	}
	for blob, ownHolds := range own {
		others, share := int(r.blobHolds[blob])-ownHolds, &x.Elsewhere
		switch {
		case others == 0:
			share = &x.Own
		case r.owners[blob].group == r.entries[e].group:
			share = &x.InStream
		}
		share.Blobs++
		share.Bytes += r.blobs.At(blob).Size
		share.Images = max(share.Images, others)
	}
}

// Kept is the part of the registry that stays for one rule.
type Kept struct {
	Rule    model.Rule
	Entries int
	Bytes   int64
}

// KeptBytes divides what stays among the rules, largest first. A blob counts
// for the strongest rule that holds it, so the parts add up to all that is
// held, and a weak rule's part is what giving it up could free.
func (r *Review) KeptBytes() []Kept { return r.KeptBytesIn(Cluster) }

// KeptBytesIn is KeptBytes for a group's entries, and the bytes that only it holds.
func (r *Review) KeptBytesIn(g Group) []Kept {
	first, end := r.groups[g].first, r.groups[g].end
	kept := make([]Kept, len(rules))
	strongest := slices.Repeat([]uint8{uint8(len(rules))}, r.blobs.Len())
	strongestOfImage := slices.Repeat([]uint8{uint8(len(rules))}, len(r.images))
	attribute := func(image imageID, set RuleSet) uint8 {
		rule := uint8(bits.TrailingZeros64(uint64(set)))
		r.walk(image, func(member imageID) bool {
			if strongestOfImage[member] <= rule {
				return false
			}
			strongestOfImage[member] = rule
			for _, blob := range r.images[member].Blobs {
				strongest[blob] = min(strongest[blob], rule)
			}
			return true
		})
		return rule
	}
	for e := first; e < end; e++ {
		if set := r.rules[e] &^ deleting; !r.deleted[e] && set != 0 {
			kept[attribute(r.entries[e].image, set)].Entries++
		}
	}
	for i, rule := range rules {
		kept[i].Rule = rule.name
	}
	for image := range imageID(len(r.images)) {
		if e := r.firstListing[image]; g != Cluster && (e < first || e >= end) {
			continue
		}
		if reason, held := r.imageReason(image); held {
			attribute(image, ruleNamed[reason.Rule])
		}
	}
	for blob, rule := range strongest {
		if owner := r.owners[blob].group; int(rule) < len(rules) && (g == Cluster || owner == g || r.namespaceOf(owner) == g) {
			kept[rule].Bytes += r.storedSize(model.BlobID(blob))
		}
	}
	kept = slices.DeleteFunc(kept, func(k Kept) bool { return k.Entries == 0 && k.Bytes == 0 })
	slices.SortStableFunc(kept, func(a, b Kept) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return kept
}

// Users yields what uses or mentions e, perhaps more than once. It leaves out records.
func (r *Review) Users(e Entry) iter.Seq[*model.User] {
	return func(yield func(*model.User) bool) {
		for _, h := range r.holdsOn(e) {
			if r.holdStrength(h) == model.Record {
				continue
			}
			for ref := range r.replicas.standsFor(h.ref) {
				if !yield(ref.User) {
					return
				}
			}
		}
	}
}
