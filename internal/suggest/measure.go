package suggest

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Measure returns the ways with what each adds to those before it. The picked
// ones count first, so they add up to exactly what Apply's policy frees.
func Measure(review *prune.Review, ways []Way) []Way {
	ways = slices.Clone(ways)
	t := newTrial(review)
	for _, picked := range []bool{true, false} {
		for i, way := range ways {
			if way.Picked == picked {
				ways[i].Gain = gainOf(t.Trial, func() { t.follow(t.add(way)) })
			}
		}
	}
	return ways
}

func gainOf(t *prune.Trial, change func()) Gain {
	before, tagsBefore := t.Summary(), t.MoreTags()
	change()
	after := t.Summary()
	return Gain{Bytes: after.FreedBytes - before.FreedBytes, Tags: t.MoreTags() - tagsBefore, Revisions: after.DeleteRevisions - before.DeleteRevisions}
}

// trial keeps the new rules by namespace, so that a stream is matched only
// against those that can concern it.
type trial struct {
	*prune.Trial
	policy     model.Policy
	namespaces []prune.Group
	byName     map[string]prune.Group

	added            map[prune.Group][]model.TagRule
	keepTagRevisions int
}

func newTrial(review *prune.Review) *trial {
	t := &trial{Trial: review.Trial(), policy: review.Policy(), namespaces: review.Group(prune.Cluster).Children, byName: map[string]prune.Group{}}
	for _, g := range t.namespaces {
		t.byName[review.Group(g).Name] = g
	}
	t.forget()
	return t
}

func (t *trial) forget() {
	t.added, t.keepTagRevisions = map[prune.Group][]model.TagRule{}, t.policy.KeepTagRevisions
}

// add notes a way, and returns the namespaces that must follow it.
func (t *trial) add(way Way) []prune.Group {
	if way.Rule == nil {
		t.keepTagRevisions = way.KeepTagRevisions
		return t.namespaces
	}
	namespaces := t.namespacesOf(*way.Rule)
	for _, g := range namespaces {
		t.added[g] = append(t.added[g], *way.Rule)
	}
	return namespaces
}

func (t *trial) follow(namespaces []prune.Group) {
	for _, g := range namespaces {
		t.Follow(g, withRules(t.policy, t.added[g]), t.keepTagRevisions)
	}
}

// freedBy returns what the plan frees with these ways, in place of any before.
func (t *trial) freedBy(ways []Way) int64 {
	t.forget()
	for _, way := range ways {
		t.add(way)
	}
	t.follow(t.namespaces)
	return t.Summary().FreedBytes
}

// namespacesOf returns at least the namespaces that a rule covers.
func (t *trial) namespacesOf(rule model.TagRule) (namespaces []prune.Group) {
	for _, pattern := range rule.Streams {
		name, _, _ := strings.Cut(string(pattern), "/")
		g, found := t.byName[name]
		if !found {
			return t.namespaces
		}
		namespaces = append(namespaces, g)
	}
	if namespaces == nil {
		return t.namespaces
	}
	return seq.Distinct(namespaces)
}
