package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/prune"
)

// Family is tags that are named alike.
type Family struct {
	// Name is a template such as commit-<hex7>, or else the Kind in words.
	Name string
	Kind Kind
	Tags int
	// Bytes is what their rows store, without the layers that rows share.
	Bytes int64
}

// Families sorts the tags of a stream, a namespace or the cluster into families,
// largest first. It reads every row of the group.
func Families(review *prune.Review, g prune.Group) []Family {
	var families []Family
	index := map[string]int{}
	for _, stream := range streamsOf(review, g) {
		for _, t := range tagsOf(review, stream) {
			name := cmp.Or(t.template, t.kind.String())
			i, found := index[name]
			if !found {
				i, index[name], families = len(families), len(families), append(families, Family{Name: name, Kind: t.kind})
			}
			families[i].Tags++
			families[i].Bytes += t.bytes
		}
	}
	slices.SortStableFunc(families, func(a, b Family) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), b.Tags-a.Tags) })
	return families
}

// streamsOf returns the streams in a group, which may be one itself.
func streamsOf(review *prune.Review, g prune.Group) (streams []prune.Group) {
	info := review.Group(g)
	if info.Untagged || info.First == info.End {
		return nil
	}
	if len(info.Children) == 0 {
		return []prune.Group{g}
	}
	for _, child := range info.Children {
		streams = append(streams, streamsOf(review, child)...)
	}
	return streams
}

// tag is a tag that has revisions: the entries from first up to end.
type tag struct {
	shape
	name       string
	first, end prune.Entry
	bytes      int64
	needed     bool
}

func tagsOf(review *prune.Review, stream prune.Group) []tag {
	tags := seq.MapSlice(review.TagRows(stream), func(row prune.TagRow) tag {
		return tag{shape: shapeOf(row.Name), name: row.Name, first: row.First, end: row.End, bytes: row.Stored, needed: row.Needed}
	})
	markPossibleReleases(tags)
	return tags
}

// fewestNumbers is how many tags of digits alone it takes to tell builds from versions.
const fewestNumbers = 20

// markPossibleReleases settles the names that only their stream can explain.
func markPossibleReleases(tags []tag) {
	numbers, versioned, versions := 0, 0, map[string]bool{}
	for _, t := range tags {
		if t.kind == Number && !isYear(t.name) {
			numbers++
		}
		if t.version != "" {
			versioned, versions[t.version] = versioned+1, true
		}
	}
	// A team that pushes 1.4.2-g3fa9c1d once for each version releases under that name.
	onePerVersion := versioned < 2*len(versions)
	for i, t := range tags {
		if t.kind == Number && numbers < fewestNumbers || t.version != "" && onePerVersion {
			tags[i].shape = shape{kind: Release}
		}
	}
}

func isYear(name string) bool {
	return len(name) == 4 && (strings.HasPrefix(name, "19") || strings.HasPrefix(name, "20"))
}
