package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// This file has the rules that only a review of any registry has.

// never is for RuleSharesManifest, which lockIfShared applies after all others.
func never(*subject) bool { return false }

// lockIfShared locks an entry that would go, but cannot without something that
// stays. Locking any other entry would stop the user from marking it.
func (r *Review) lockIfShared(e Entry) {
	if r.registry != nil && int(e) < r.revisions && r.goes(e) && (r.firstKept(r.sharers[e]) != none || r.tiedToKeptManifest(e)) {
		r.rules[e] |= r.sharesManifest
	}
}

// tiedToKeptManifest reports whether a revision cannot go without its manifest,
// and that stays whatever becomes of the entries.
func (r *Review) tiedToKeptManifest(e Entry) bool {
	t, image := r.tagOf(e), r.entries[e].image
	switch {
	case image == none, e == t.head && r.registry.Untag == model.UntagKeepsDigest:
		return false
	case e == t.head && r.registry.Untag == model.UntagEndsLast && r.hasKeptTag(t.stream, image, e):
		return false
	}
	return r.manifestStays(t.stream.Name, image)
}

// hasKeptTag reports whether another tag of the repository names the image, and is no part of a saved plan.
func (r *Review) hasKeptTag(s *stream, image imageID, except Entry) bool {
	for e := range r.listings(image) {
		if e != except && r.streamOf(e) == s && e == r.tagOf(e).head && r.mode.planRule(e) == model.RuleNotInPlan {
			return true
		}
	}
	return false
}

func (r *Review) policyKeepsManifests() bool {
	return r.policy.UntagOnly || r.policy.KeepBlobs || r.policy.Namespace != ""
}

// manifestStays reports whether a repository keeps a manifest even when all its entries go.
func (r *Review) manifestStays(repository model.StreamName, id imageID) bool {
	ref := model.ManifestRef{Repository: repository, Digest: r.images[id].Digest}
	return r.policyKeepsManifests() || r.unlisted[ref] || r.mode.keepsManifest(r, ref, id)
}

func (m underPolicy) keepsManifest(r *Review, _ model.ManifestRef, id imageID) bool {
	_, held := m.imageReason(r, id)
	return held
}

func (m *underApproval) keepsManifest(r *Review, ref model.ManifestRef, id imageID) bool {
	_, held := m.imageReason(r, id)
	return held || !m.approval.manifests[ref] && !m.releasedByHand[id]
}

// agesAlone reports whether an image's own age can keep it. In a registry, its
// entries or its subject decide, if it has any.
func (c *catalog) agesAlone(id imageID) bool {
	return c.registry == nil || c.firstListing[id] == none && c.registry.Subjects[c.images[id].Digest].IsZero()
}

func sharerFacts(s *subject) model.Reason {
	r, digest := s.review, s.review.identify(s.e).digest
	for _, e := range r.servingEntries(digest) {
		if r.deleted[e] || r.rules[e]&r.sharesManifest != 0 || !slices.Contains(r.repositoriesOf(e), s.tag.stream.Name) {
			continue
		}
		switch holder := r.identify(e); {
		case holder.tag == "":
			return model.Reason{Detail: "the untagged index " + holder.digest.Short()}
		case holder.position > 1:
			return model.Reason{Detail: "an earlier revision of " + holder.tag}
		default:
			return model.Reason{Detail: "the tag " + holder.tag}
		}
	}
	return model.Reason{Detail: "the manifest " + digest.Short()}
}

// unreadCause says why one of the entry's repositories could not be read whole.
func (s *subject) unreadCause() string {
	if registry := s.review.registry; len(registry.Unread) > 0 {
		for _, repository := range s.review.repositoriesOf(s.e) {
			if cause := registry.Unread[repository]; cause != "" {
				return cause
			}
		}
	}
	return ""
}

// otherRepository names a repository that has the untagged entry too, and that the policy leaves alone.
func (s *subject) otherRepository() string {
	for _, repository := range s.review.copies[s.e] {
		if !s.review.policy.Includes(repository) && repository != s.image.Origin {
			return repository.String()
		}
	}
	return ""
}

func unreadFacts(s *subject) model.Reason { return model.Reason{Detail: s.unreadCause()} }
func otherRepositoryFacts(s *subject) model.Reason {
	return model.Reason{Detail: s.otherRepository()}
}

// ageUnknown reports whether nothing tells the age of a tag that a rule could remove, or of an untagged manifest.
func (s *subject) ageUnknown() bool {
	switch {
	case s.followsSubject():
		return false
	case s.isUntagged():
		return s.image.Created.IsZero() && len(s.review.referred[s.e]) == 0
	}
	return s.isNewest() && s.retention.rule != nil && s.tag.Age == model.AgeUnknown
}

// followsSubject reports whether a registry's signature or referrer goes with its subject, whatever its own age.
func (s *subject) followsSubject() bool { return s.review.registry != nil && s.signedGoes }

// signs returns the digest that the entry is about, or zero.
func (s *subject) signs() model.Digest {
	switch {
	case s.isRevision():
		return s.tag.signs
	case s.review.registry != nil:
		return s.review.registry.Subjects[s.image.Digest]
	}
	return model.Digest{}
}

// subjectHeld reports whether a registry keeps a subject even when all its entries go.
func (r *Review) subjectHeld(subject model.Digest) bool {
	return r.registry != nil && r.imageOf(subject) != none && r.holdsImage(r.imageOf(subject))
}

// referrerStays reports whether the entry is an untagged referrer whose subject stays.
func (s *subject) referrerStays() bool {
	if s.review.registry == nil || !s.isUntagged() {
		return false
	}
	return s.review.firstKept(s.review.referred[s.e]) != none || s.review.subjectHeld(s.signs())
}

func (c *catalog) ageSource(e Entry) model.AgeSource {
	switch t := c.tagOf(e); {
	case t != nil && e == t.head:
		return t.Age
	case c.registry != nil && c.identify(e).created.IsZero():
		return model.AgeUnknown
	}
	return model.AgePushed
}

func (s *subject) ageSource() model.AgeSource { return s.review.ageSource(s.e) }

// unordered reports whether nothing tells which of two tags is the newer.
func unordered(a, b *tag) bool {
	return (a.ageSource != model.AgePushed || b.ageSource != model.AgePushed) && a.Revisions[0].Created.Equal(b.Revisions[0].Created)
}
