package prune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// dependencies are the cases in which one entry stays because another one does.
type dependencies struct {
	// pointers holds, for a revision, the revisions that are pulled from it.
	pointers map[Entry][]Entry
	// signed holds, for a signature tag, the entries of the image that it signs.
	signed map[int32][]Entry
	// dependents is the two above, the other way round.
	dependents map[Entry][]Entry
}

func findDependencies(l locator) dependencies {
	found := dependencies{map[Entry][]Entry{}, map[int32][]Entry{}, map[Entry][]Entry{}}
	for i := range l.catalog.tags {
		t := &l.catalog.tags[i]
		if !t.signs.IsZero() {
			found.addSignature(t, l.catalog.servingEntries(t.signs))
		}
		own := "/" + t.stream.Name.String() + "@"
		for e, revision := range t.all() {
			if strings.HasSuffix(revision.Source, own) && len(l.catalog.snapshot.Mirrors) == 0 {
				continue
			}
			for _, target := range l.pointedAtBy(t.stream, revision) {
				found.pointers[target] = append(found.pointers[target], e)
				found.dependents[e] = append(found.dependents[e], target)
			}
		}
	}
	return found
}

func (found dependencies) addSignature(t *tag, image []Entry) {
	if len(image) > 0 {
		found.signed[t.id] = image
	}
	for _, subject := range image {
		for e := range t.all() {
			found.dependents[subject] = append(found.dependents[subject], e)
		}
	}
}

// pointedAtBy returns the revisions that a revision's pull spec leads to.
func (l locator) pointedAtBy(own *stream, revision model.Revision) []Entry {
	spec, err := model.ParseImageRef(revision.PullSpec())
	if err != nil {
		return nil
	}
	var targets []Entry
	for _, c := range l.remote(spec) {
		switch t := c.stream.tag(cmp.Or(spec.Tag, "latest")); {
		case c.stream == own && !revision.Digest.IsZero():
		case !spec.Digest.IsZero():
			targets = append(targets, slices.DeleteFunc(l.catalog.servingEntries(spec.Digest), func(e Entry) bool { return l.catalog.streamOf(e) != c.stream })...)
		case t != nil && len(t.Revisions) > 0:
			targets = append(targets, t.head)
		}
	}
	return targets
}

// SignedDigest returns the image that a tag such as sha256-<hex>.sig belongs
// to. With no suffix, the tag is the index of that image's referrers.
func SignedDigest(tagName string) model.Digest {
	if !strings.HasPrefix(tagName, "sha256-") {
		return model.Digest{}
	}
	name, _, _ := strings.Cut(tagName, ".")
	digest, _ := model.ParseDigest(strings.Replace(name, "-", ":", 1))
	return digest
}

// dependentsOf appends the entries whose rules look at e's verdict.
func (r *Review) dependentsOf(list []Entry, e Entry) []Entry {
	if len(r.dependents) > 0 {
		list = append(list, r.dependents[e]...)
	}
	if t := r.tagOf(e); t != nil && e != t.head && (r.retention[t.id].goesWhole || !t.signs.IsZero()) {
		list = append(list, t.head)
	}
	return list
}
