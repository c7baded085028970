package prune

import (
	"time"

	"github.com/prune-review/prune-review/model"
)

// subject is what the rules know about one entry, or about one Image.
type subject struct {
	review *Review
	e      Entry
	image  *model.Image // nil when it does not exist
	age    time.Duration
	scope  *scope
	// held tells, for each strength, whether a reference has it.
	held [model.Record + 1]bool
	// cut shortens the lists of users in its reasons.
	cut cutter

	// The rest is set only for a revision.
	tag       *tag
	position  int // from 0
	retention retention
	// signedGoes is set for a signature that goes with its image.
	signedGoes bool
	// tagGoes is set when the whole tag goes.
	tagGoes bool
}

func (r *Review) age(created time.Time) time.Duration { return r.snapshot.Taken.Sub(created) }

func (r *Review) subjectOf(e Entry) (s subject) {
	s.load(r, e)
	return s
}

func (s *subject) load(r *Review, e Entry) {
	listed := r.entries[e]
	*s = subject{review: r, e: e, scope: &r.scopes[listed.group], tag: r.tagOf(e)}
	if listed.image != none {
		s.image = &r.images[listed.image]
	}
	for _, h := range r.holdsOn(e) {
		s.held[r.holdStrength(h)] = true
	}
	if s.tag == nil {
		s.age = r.age(s.image.Created)
		s.signedGoes = len(r.referred[e]) > 0 && !s.referrerStays()
		return
	}
	s.position, s.retention = int(e-s.tag.head), r.retention[s.tag.id]
	if r.settled&readAge != readAge {
		s.age = r.age(s.tag.Revisions[s.position].Created)
	}
	if r.registry != nil {
		// There the newest revision is the tag, which only a rule for tags removes.
		s.retention.keepRevisions = max(1, s.retention.keepRevisions)
	}
	s.decideTag()
}

// strength is a reference's strength under the policy: a finished pod becomes
// a record as it ages.
func (r *Review) strength(ref *model.Reference) model.Strength {
	if ref.User.Phase == model.Finished && !r.policy.OverSizeLimit && !r.isYoung(r.age(ref.User.Created)) {
		return model.Record
	}
	return ref.Strength
}

func (r *Review) isYoung(age time.Duration) bool {
	return !r.policy.OverSizeLimit && age < time.Duration(r.policy.KeepYoungerThan)
}

// pushGrace is how long an untagged image may be waiting for its index. The
// children of a multi-arch push arrive first, and look like orphans until then.
func (r *Review) pushGrace() time.Duration {
	if r.policy.OverSizeLimit {
		return time.Hour
	}
	return 5 * time.Minute
}

func (s *subject) isRevision() bool    { return s.tag != nil }
func (s *subject) isUntagged() bool    { return s.tag == nil }
func (s *subject) isNewest() bool      { return s.tag != nil && s.position == 0 }
func (s *subject) prunesByCount() bool { return s.tag != nil && !s.review.policy.OverSizeLimit }

// ageCounts reports whether being young can keep the entry.
func (s *subject) ageCounts() bool { return !s.followsSubject() && !s.isInTrash() }

// decidedAlone reports whether the revision has an image and its tag is staying, so
// that its position or its size decides.
func (s *subject) decidedAlone() bool { return s.image != nil && !s.tagGoes }

func (s *subject) isReferenceTag() bool {
	return s.image == nil && s.tag.Revisions[s.position].Digest.IsZero()
}

func (s *subject) sizeLimit() int64 { return s.review.snapshot.SizeLimits[s.tag.stream.Name.Namespace] }

func (s *subject) overSize() bool {
	limit, limited := s.review.snapshot.SizeLimits[s.tag.stream.Name.Namespace]
	return limited && s.image.Size > limit
}
