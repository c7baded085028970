package prune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// ties are the cases in which one entry stays because another one does.
type ties struct {
	// pointers holds, for a revision, the revisions that are pulled from it.
	pointers map[Entry][]Entry
	// signed holds, for a signature tag, the entries of the image that it signs.
	signed map[int32][]Entry
	// dependents is the two above, the other way round.
	dependents map[Entry][]Entry
}

func findTies(l locator) ties {
	found := ties{map[Entry][]Entry{}, map[int32][]Entry{}, map[Entry][]Entry{}}
	for i := range l.tags {
		t := &l.tags[i]
		if !t.signs.IsZero() {
			found.addSignature(t, l.servers(t.signs))
		}
		own := "/" + t.stream.Name.String() + "@"
		for e, revision := range t.all() {
			if strings.HasSuffix(revision.Source, own) && len(l.snapshot.Mirrors) == 0 {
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

func (found ties) addSignature(t *tag, image []Entry) {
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
	for _, p := range l.remote(spec) {
		switch t := p.stream.tag(cmp.Or(spec.Tag, "latest")); {
		case p.stream == own && !revision.Digest.IsZero():
		case !spec.Digest.IsZero():
			targets = append(targets, slices.DeleteFunc(l.servers(spec.Digest), func(e Entry) bool { return l.streamOf(e) != p.stream })...)
		case t != nil && len(t.Revisions) > 0:
			targets = append(targets, t.head)
		}
	}
	return targets
}

// signedDigest returns the image that a tag such as sha256-<hex>.sig belongs
// to. With no suffix, the tag is the index of that image's referrers.
func signedDigest(tagName string) model.Digest {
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

// settle gives the entries, which must all be marked as deleted, and their
// dependents their verdicts. Starting from deleted, two entries that hold only
// each other both go.
func (r *Review) settle(entries []Entry) {
	var again []Entry
	judge := func(e Entry) {
		wasDeleted := r.deleted[e]
		r.rules[e] = r.evaluate(e)
		if r.deleted[e] = wasDeleted && r.goes(e); wasDeleted && !r.deleted[e] {
			again = r.dependentsOf(again, e)
		}
	}
	for _, e := range entries {
		judge(e)
	}
	for i := 0; i < len(again); i++ {
		judge(again[i])
	}
}

// reconsider settles the entries and all that depend on them anew, and counts
// what changed.
func (r *Review) reconsider(changed []Entry) {
	wasDeleted := make(map[Entry]bool, len(changed))
	var affected []Entry
	for queue := slices.Clone(changed); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if _, seen := wasDeleted[e]; !seen {
			wasDeleted[e], r.deleted[e] = r.deleted[e], true
			affected = append(affected, e)
			queue = r.dependentsOf(queue, e)
		}
	}
	r.settle(affected)
	for _, e := range affected {
		r.countEntry(e, holdChange(!wasDeleted[e], !r.deleted[e]))
		r.showKeep(e)
	}
}

// firstKept returns the first of the entries that stays, or none.
func (r *Review) firstKept(entries []Entry) Entry {
	for _, e := range entries {
		if !r.deleted[e] {
			return e
		}
	}
	return none
}
