package gitops

import (
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// referenceSet collects mentions, each once for its file.
type referenceSet struct {
	refs []model.Reference
	seen map[mention]bool
}

type mention struct {
	file, text string
	form       model.Form
}

// add reports whether the mention is new.
func (s *referenceSet) add(from extract.Part, text string, form model.Form) bool {
	key := mention{from.User.Source, text, form}
	if s.seen[key] {
		return false
	}
	if s.seen == nil {
		s.seen = map[mention]bool{}
	}
	s.seen[key] = true
	s.refs = append(s.refs, model.Reference{User: from.User, Field: from.Field, Text: text, Form: form, Strength: model.Mentioned})
	return true
}

// addTagged takes a tag or a digest. Anything else is yet to be filled in, and holds the whole stream.
func (s *referenceSet) addTagged(from extract.Part, repository, version string) bool {
	for _, separator := range []string{"@", "@sha256:", ":", ""} {
		text := repository + separator + version
		if ref, err := model.ParseImageRef(text); err == nil && ref.Repository() == repository {
			return s.add(from, text, model.Found)
		}
	}
	return s.add(from, repository, model.WholeStream)
}
