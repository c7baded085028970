package trash

import (
	"errors"
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// Refs are a user's names for removed revisions: streams, tags, patterns of
// either, or digests. With none, they name everything.
type Refs []*ref

type ref struct {
	written      string
	stream, tag  model.Glob
	digestPrefix string
	matched      bool
}

// ParseRefs takes what explain does, and also patterns of streams such as shop/*.
func ParseRefs(words []string) (refs Refs, err error) {
	for _, word := range words {
		r := &ref{written: word}
		if target, err := model.ParseTarget(word); err == nil {
			r.stream, r.tag, r.digestPrefix = model.Glob(target.Stream.String()), target.Tag, target.Digest
		} else if !r.parsePattern(word) {
			return nil, fmt.Errorf("%q names no revision: write namespace/stream, namespace/stream:tag, a pattern such as 'shop/*:pr-*', or a digest", word)
		}
		refs = append(refs, r)
	}
	return refs, nil
}

func (r *ref) parsePattern(word string) bool {
	stream, tag, tagged := strings.Cut(word, ":")
	return strings.Count(stream, "/") == 1 && !strings.Contains(word, "@") &&
		r.stream.UnmarshalText([]byte(stream)) == nil && (!tagged || r.tag.UnmarshalText([]byte(tag)) == nil)
}

// Match reports whether any of them names a revision, and remembers which did.
func (refs Refs) Match(stream model.StreamName, tag string, digest model.Digest) bool {
	matched := len(refs) == 0
	for _, r := range refs {
		if (r.stream == "" || r.stream.MatchStream(stream)) && (r.tag == "" || tag != "" && r.tag.Match(tag)) &&
			(r.digestPrefix == "" || digest.HasPrefix(r.digestPrefix)) {
			r.matched, matched = true, true
		}
	}
	return matched
}

// Of returns the part of a removal that they name.
func (refs Refs) Of(removal model.Removal) model.Removal {
	return removal.Where(func(t model.Tag, position int) bool {
		return refs.Match(removal.Stream, t.Name, t.Revisions[position].Digest)
	})
}

// Unmatched refuses those that Match has found nothing for, since each may be a slip.
func (refs Refs) Unmatched(where string) error {
	var failures []error
	for _, r := range refs {
		if !r.matched {
			failures = append(failures, fmt.Errorf("%s matches nothing in %s, so nothing was changed", r.written, where))
		}
	}
	return errors.Join(failures...)
}

// Select returns what the refs name, of what is still in the trash.
func (refs Refs) Select(all []model.Trashed) (selected []model.Trashed, err error) {
	for _, item := range all {
		if item.Status != model.TrashReturned && refs.Match(item.Stream, item.Tag(), item.Digest) {
			selected = append(selected, item)
		}
	}
	return selected, refs.Unmatched("the trash")
}
