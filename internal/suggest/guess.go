package suggest

import (
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// GuessForGroup returns a rule for the largest family of a stream or a namespace
// that a machine or a branch names. If there is none, the rule has no Tags.
func GuessForGroup(review *prune.Review, g prune.Group) model.TagRule {
	rule := model.TagRule{KeepTags: new(defaultKeep)}
	switch info := review.Group(g); {
	case g == prune.Cluster || info.Untagged:
	case len(info.Children) > 0:
		rule.Streams = []model.Glob{model.Glob(info.Name + "/*")}
	default:
		rule.Streams = []model.Glob{model.Glob(review.Row(info.First).Stream.String())}
	}
	families := Families(review, g)
	if i := slices.IndexFunc(families, func(f Family) bool { return f.Kind >= Branch }); i >= 0 {
		rule.Tags = Patterns(families[i].Name)
	}
	return rule
}

// GuessForEntry returns a rule for the tags of its stream that are named like a revision's.
func GuessForEntry(review *prune.Review, e prune.Entry) model.TagRule {
	row := review.Row(e)
	rule := GuessForGroup(review, row.Group)
	switch s := shapeOf(row.Tag); {
	case s.template != "":
		rule.Tags = Patterns(s.template)
	case s.kind == Release:
		rule.Tags = Patterns(maskDigits(row.Tag))
	}
	return rule
}
