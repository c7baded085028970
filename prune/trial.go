package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Trial measures other rules on a copy of a review. It decides again only the
// tags that a change touches, so many rules can be tried one after another.
type Trial struct {
	review *Review
	// tags is how many more tags go than in the review.
	tags     int
	patterns compiledGlobs
	// images are counted only for a Summary.
	images imageChanges
	// These save allocations for each call of Follow.
	changed, heads []Entry
	before         []retention
}

// settledInTrial are the rules that look at neither a tag's retention nor any verdict.
var settledInTrial = setOf(
	model.RuleInUse, model.RulePinned, model.RuleStateNamespace, model.RuleInTrash, model.RuleChanged, model.RuleNamespace,
	model.RuleInclude, model.RuleExclude, model.RuleUntagOnly, model.RuleUnreadRepository, model.RuleImmutable,
	model.RuleOtherRepository, model.RuleNotInDump, model.RuleNotInPlan, model.RuleMentioned, model.RuleReferenceTag,
	model.RuleYoungStream, model.RuleImported, model.RuleMissingImage, model.RuleTrashExpired, model.RuleUntagged,
	model.RuleInPlan, model.RuleKeptByUser, model.RuleMarkedByUser, model.RuleRecord,
)

// Trial starts from the review as it stands, and never changes it.
func (r *Review) Trial() *Trial {
	t := &Trial{review: r.Clone(), patterns: compiledGlobs{}}
	t.review.retention = slices.Clone(r.retention)
	t.review.settled |= settledInTrial
	if r.registry == nil { // in any registry, a signature's age counts only while its image stays
		t.review.settled |= readAge
	}
	return t
}

// Follow puts the streams of a group under other tag rules and another count
// of revisions. Under a saved plan it changes nothing, since the plan decides.
func (t *Trial) Follow(g Group, rules []model.TagRule, keepTagRevisions int) {
	r := t.review
	if followsPlan(r) {
		return
	}
	r.policy.Rules, r.policy.KeepTagRevisions = rules, keepTagRevisions
	changed, heads, before := t.changed[:0], t.heads[:0], t.before
	for e := r.groups[g].first; e < r.groups[g].end && int(e) < r.revisions; e = r.groups[r.entries[e].group].end {
		s := r.streamOf(e)
		before = append(before[:0], r.retention[s.tags[0].id:][:len(s.tags)]...)
		r.planStream(r.retention, s, t.patterns)
		for i := range s.tags {
			tag := &s.tags[i]
			from, to := before[i].affectedPositions(&r.retention[tag.id], int(tag.revisions))
			for position := from; position < to; position++ {
				changed = append(changed, tag.head+Entry(position))
			}
			if from < to {
				heads = append(heads, tag.head)
			}
		}
	}
	t.tags -= r.countDeleted(heads)
	r.redecideRows(changed, &t.images)
	t.tags += r.countDeleted(heads)
	t.changed, t.heads, t.before = changed, heads, before
}

// Summary counts the plan under the rules so far.
func (t *Trial) Summary() model.Summary {
	t.review.countImages(&t.images)
	return t.review.Summary()
}

// MoreTags is how many more tags lose their newest revision than in the review.
func (t *Trial) MoreTags() int { return t.tags }

func (r *Review) countDeleted(entries []Entry) (count int) {
	for _, e := range entries {
		if r.deleted[e] {
			count++
		}
	}
	return count
}

// affectedPositions returns the range of a tag's revisions whose rules can differ under next.
func (k retention) affectedPositions(next *retention, revisions int) (from, to int) {
	fewer, more := min(k.keepRevisions, next.keepRevisions), max(k.keepRevisions, next.keepRevisions)
	// The first three only explain.
	k.rule, k.revisionsRule, k.rank, k.keepRevisions = next.rule, next.revisionsRule, next.rank, next.keepRevisions
	if k != *next {
		return 0, revisions
	}
	return fewer, min(more, revisions)
}
