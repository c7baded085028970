package prune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// sortNewestFirst leaves out signatures, and tags with no revision or no known age.
// Of two as old, the later name wins.
func (s *stream) sortNewestFirst() []*tag {
	tags := make([]*tag, 0, len(s.tags))
	for i := range s.tags {
		if t := &s.tags[i]; len(t.Revisions) > 0 && t.signs.IsZero() && t.Age != model.AgeUnknown {
			tags = append(tags, t)
		}
	}
	slices.SortFunc(tags, func(a, b *tag) int {
		if order := b.Revisions[0].Created.Compare(a.Revisions[0].Created); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(len(b.Name), len(a.Name)), strings.Compare(b.Name, a.Name))
	})
	return tags
}

// rank numbers those of a stream's tags that follow the rule.
func rank(all []retention, rule *model.TagRule, newestFirst []*tag) {
	var previous *tag
	count := 0
	for _, t := range newestFirst {
		kept := &all[t.id]
		if kept.rule != rule {
			continue
		}
		count++
		kept.rank = count
		if previous != nil && unordered(previous, t) {
			kept.rank = all[previous.id].rank
		}
		kept.amongNewest, previous = rule.KeepTags != nil && kept.rank <= *rule.KeepTags, t
	}
}
