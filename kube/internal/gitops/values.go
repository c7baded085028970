package gitops

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// maxJoinedTags bounds the references that one repository makes. Past it, its whole stream is held.
const maxJoinedTags = 2000

// half is a repository or a tag. It is alone if its document lacks the other half.
type half struct {
	extract.Part
	alone bool
	// chart is the name of its file's folder, spelt as an owner is.
	chart string
}

// joinValues pairs repositories with the tags that other values may give them.
// A repository that gets no tag holds its whole stream.
func joinValues(parts []extract.Part) []model.Reference {
	repositories, tags := halves(parts)
	versions := withRole(parts, extract.AppVersion)
	var joined referenceSet
	for _, repository := range repositories {
		hasTag, count := !repository.alone, 0
		for _, tag := range tags {
			if !mayJoin(repository, tag) {
				continue
			}
			if joined.addTagged(tag.Part, repository.Text, tag.Text) {
				count++
			}
			hasTag = hasTag || tag.Owner == repository.Owner || tag.Owner == globalOwner || namesChart(tag, repository)
			if count > maxJoinedTags {
				break
			}
		}
		for _, version := range versions {
			if repository.alone && folder(version) == folder(repository.Part) {
				joined.addTagged(version, repository.Text, version.Text)
				hasTag = true
			}
		}
		if count > maxJoinedTags || !hasTag && repository.Role == extract.Repository {
			joined.add(repository.Part, repository.Text, model.WholeStream)
		}
	}
	return joined.refs
}

// globalOwner holds the values that Helm passes to every subchart.
const globalOwner = "global"

// mayJoin lets a half that is alone override that of the same keys, or of a
// subchart, whose keys are the end of its own.
func mayJoin(repository, tag half) bool {
	switch {
	case repository.Owner == tag.Owner:
		return repository.User == tag.User || repository.alone || tag.alone
	case tag.alone && (tag.Owner == globalOwner || namesChart(tag, repository)):
		return true
	case tag.Role != extract.ImageTag:
		return false
	}
	return tag.alone && strings.HasSuffix(tag.Owner, repository.Owner) || repository.alone && strings.HasSuffix(repository.Owner, tag.Owner)
}

func isTag(part extract.Part) bool { return part.Role == extract.ImageTag || part.Role == extract.Tag }

// namesChart reports whether a tag is set under the name of the repository's chart.
func namesChart(tag, repository half) bool {
	chart, ok := strings.CutSuffix(tag.Owner, repository.Owner)
	return ok && chart == repository.chart
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "").Replace

func folder(part extract.Part) string { return filepath.Dir(part.User.Source) }

func halves(parts []extract.Part) (repositories, tags []half) {
	type slot struct {
		user  *model.User
		owner string
		isTag bool
	}
	parts = withRole(parts, extract.Repository, extract.UntaggedImage, extract.ImageTag, extract.Tag)
	filled := map[slot]bool{}
	for _, part := range parts {
		filled[slot{part.User, part.Owner, isTag(part)}] = true
	}
	for _, part := range parts {
		h := half{Part: part, alone: !filled[slot{part.User, part.Owner, !isTag(part)}]}
		if isTag(part) {
			tags = append(tags, h)
		} else {
			h.chart = strings.ToLower(withoutSeparators(filepath.Base(folder(part))))
			repositories = append(repositories, h)
		}
	}
	return repositories, tags
}

func withRole(parts []extract.Part, roles ...extract.Role) []extract.Part {
	return slices.DeleteFunc(slices.Clone(parts), func(part extract.Part) bool { return !slices.Contains(roles, part.Role) })
}
