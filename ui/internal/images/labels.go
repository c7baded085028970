package images

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// These prefixes make a word of a filter match a label.
const (
	commitPrefix = "commit:"
	sourcePrefix = "source:"
)

// labelMatcher returns nil for a word that cannot be meant for a label. Most words
// are not: "api" must not find, and D then mark, every image of a source with that name.
func labelMatcher(word string) func(model.Provenance) bool {
	const shortestBareCommit = 7
	commit, saysCommit := strings.CutPrefix(word, commitPrefix)
	source, saysSource := strings.CutPrefix(word, sourcePrefix)
	switch {
	case saysCommit, len(word) >= shortestBareCommit && strings.Trim(word, "0123456789abcdef") == "":
		return func(p model.Provenance) bool {
			return p.Commit != "" && strings.HasPrefix(strings.ToLower(p.Commit), commit)
		}
	case saysSource, strings.Contains(word, "://"), strings.HasSuffix(word, ".git"):
		return func(p model.Provenance) bool {
			return p.Source != "" && strings.Contains(strings.ToLower(p.Source), source)
		}
	}
	return nil
}

// listsCommits reports whether the first rows have commits, and so deserve the column.
func (r *reviewer) listsCommits() bool {
	const sampled = 100
	return slices.ContainsFunc(r.listed.ids[:min(sampled, len(r.listed.ids))], func(id int) bool {
		return id != sharedRow && r.review.Provenance(prune.Entry(id)).Commit != ""
	})
}
