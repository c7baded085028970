package freemore

import (
	"slices"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// withBase calls then once base matches the host's review.
func (t *Tab) withBase(then func()) {
	if t.base != nil && t.version == t.host.Version() {
		then()
		return
	}
	review, version := t.host.Review(), t.host.Version()
	policy := withoutUnsavedRules(review.Policy())
	// The keys + and - overrule a count of revisions that is tried here.
	tried := slices.DeleteFunc(slices.Clone(t.tried), func(way suggest.Way) bool {
		return way.Rule == nil && way.KeepTagRevisions != policy.KeepTagRevisions
	})
	if slices.ContainsFunc(tried, func(way suggest.Way) bool { return way.Rule == nil }) {
		policy.KeepTagRevisions = t.baseRevisions
	}
	t.app.Await(func() screen.Update {
		base := review.WithPolicy(policy)
		return func() {
			t.base, t.version, t.tried, t.detail = base, version, tried, &screen.Later[string, ruleDetail]{}
			t.baseRevisions = policy.KeepTagRevisions
			t.ways, t.advice, t.listed, t.proposed = slices.Clone(tried), nil, false, false
			then()
		}
	})
}

func withoutUnsavedRules(policy model.Policy) model.Policy {
	policy.Rules = slices.DeleteFunc(slices.Clone(policy.Rules), func(rule model.TagRule) bool { return rule.Source == model.Unsaved })
	return policy
}

// refresh brings the list up to date. The user's own ticks stay.
func (t *Tab) refresh() {
	t.withBase(func() {
		if !t.listed {
			t.propose(t.ways, func() {})
		}
	})
}

// propose lists the ways for the goal, after those that the user has chosen. If there are any, it ticks no other.
func (t *Tab) propose(chosen []suggest.Way, then func()) {
	base, options := t.base, suggest.Options{FixedRevisions: t.backend.FixedRevisions()}
	if len(chosen) == 0 {
		options.Goal = t.host.Goal()
	}
	t.app.Await(func() screen.Update {
		proposal := suggest.Propose(base, options)
		if len(chosen) > 0 {
			others := slices.DeleteFunc(proposal.Ways, func(way suggest.Way) bool { return slices.ContainsFunc(chosen, sameSubjectAs(way)) })
			proposal.Ways = suggest.Measure(base, slices.Concat(chosen, others))
		}
		return func() {
			t.ways, t.advice, t.listed = proposal.Ways, proposal.Advice, true
			t.proposed = len(chosen) == 0 && len(picked(t.ways)) > 0
			t.nearest = len(chosen) == 0
			t.move(0)
			then()
		}
	})
}

func sameSubjectAs(a suggest.Way) func(suggest.Way) bool {
	return func(b suggest.Way) bool {
		if a.Rule == nil || b.Rule == nil {
			return a.Rule == b.Rule
		}
		return slices.Equal(a.Rule.Streams, b.Rule.Streams) && slices.Equal(a.Rule.Tags, b.Rule.Tags)
	}
}

func picked(ways []suggest.Way) []suggest.Way {
	return slices.DeleteFunc(slices.Clone(ways), func(way suggest.Way) bool { return !way.Picked })
}

// try makes the host's plan follow the ticks of these ways.
func (t *Tab) try(ways []suggest.Way, then func()) {
	base := t.base
	t.app.Await(func() screen.Update {
		measured := suggest.Measure(base, ways)
		return func() {
			t.host.SetPolicy(suggest.Apply(base.Policy(), measured), func() {
				t.ways, t.tried, t.proposed = measured, picked(measured), false
				t.app.Unsaved = t.app.Unsaved || len(t.tried) > 0
				if t.host.Review().Summary().FreedBytes == t.outlook().Freed() {
					t.version = t.host.Version()
				} else { // the policy file was edited meanwhile
					t.refresh()
				}
				t.move(0)
				then()
			})
		}
	})
}

func (t *Tab) outlook() suggest.Outlook {
	plan := t.base.Summary()
	return suggest.Outlook{Stored: plan.StoredBytes, Planned: plan.FreedBytes, Picked: suggest.Total(t.ways), Goal: t.host.Goal(), Capacity: t.host.Capacity()}
}
