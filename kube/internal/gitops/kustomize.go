package gitops

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// rename gives each newName that has no newTag the tags that its old name has
// in any file. With none, as when the base is remote, it holds its whole stream.
func rename(refs []model.Reference, parts []extract.Part) []model.Reference {
	renames := map[string][]extract.Part{}
	for _, part := range withRole(parts, extract.Rename) {
		renames[part.Owner] = append(renames[part.Owner], part)
	}
	var renamed referenceSet
	used := map[string]bool{}
	apply := func(ref model.Reference) {
		spec, err := model.ParseImageRef(ref.Text)
		if err != nil {
			return
		}
		old := spec.Repository()
		for _, to := range renames[old] {
			// The entry's own name is no image of the base.
			if ref.User == to.User {
				continue
			}
			form := model.Found
			if ref.Form == model.WholeStream {
				form = model.WholeStream
			}
			used[old] = used[old] || form == model.WholeStream || ref.Text != old || ref.Form == model.PullSpec
			renamed.add(to, to.Text+strings.TrimPrefix(ref.Text, old), form)
		}
	}
	for _, ref := range refs {
		apply(ref)
	}
	for _, part := range withRole(parts, extract.Rename) {
		if !used[part.Owner] && !isRenamedTo(part.Owner, renames) {
			renamed.add(part, part.Text, model.WholeStream)
		}
	}
	// An overlay may rename what another one has renamed, so the list grows as it is read.
	for i := 0; i < len(renamed.refs); i++ {
		apply(renamed.refs[i])
	}
	return renamed.refs
}

func isRenamedTo(name string, renames map[string][]extract.Part) bool {
	for old, parts := range renames {
		if old != name && slices.ContainsFunc(parts, func(part extract.Part) bool { return part.Text == name }) {
			return true
		}
	}
	return false
}

// shortNames makes a name such as api:1.4 hold that stream's tag, whatever its
// lookupPolicy, and in each namespace that a kustomization may move its user to.
func shortNames(refs []model.Reference, parts []extract.Part) []model.Reference {
	var namespaces []string
	for _, part := range withRole(parts, extract.Namespace) {
		namespaces = append(namespaces, part.Text)
	}
	slices.Sort(namespaces)
	namespaces = slices.Compact(namespaces)

	var added []model.Reference
	for _, ref := range refs {
		if strings.Contains(ref.Text, "/") || ref.Strength == model.Record {
			continue
		}
		isPull := ref.Form == model.PullSpec || ref.Form == model.Found
		copied := ref
		copied.Strength = model.Mentioned
		if isPull && ref.Strength == model.InUse {
			added = append(added, copied)
		}
		// Most hits of a search are no images, and would be copied for nothing.
		if ref.Form == model.Found || ref.Namespace != "" || ref.User.Namespace == "" {
			continue
		}
		for _, namespace := range namespaces {
			if namespace != ref.User.Namespace {
				copied.Namespace = namespace
				added = append(added, copied)
			}
		}
	}
	return added
}
