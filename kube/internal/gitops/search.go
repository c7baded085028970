// Package gitops finds the images that the files of a GitOps repository use.
// It renders nothing: it joins what Helm or Kustomize might join, and prefers a
// reference too many to one too few.
package gitops

import (
	"bytes"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/manifest"
	"github.com/prune-review/prune-review/model"
)

// Search returns the references in some files, which are given by path. Those
// in documents are read as YAML or JSON, and the others are searched as text.
func Search(documents, texts map[string][]byte) ([]model.Reference, error) {
	var users extract.Users
	for _, path := range slices.Sorted(maps.Keys(documents)) {
		file, err := input.FromBytes(path, documents[path])
		if err != nil {
			return nil, err
		}
		if err := manifest.WalkFile(file, manifest.UserReader(&users, true)); err != nil {
			if !isTemplate(file) {
				return nil, err
			}
			users.ReadText(file)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		file, err := input.FromBytes(path, texts[path])
		if err != nil {
			return nil, err
		}
		users.ReadText(file)
	}
	refs := append(users.References, joinValues(users.Parts)...)
	refs = append(refs, rename(refs, users.Parts)...)
	refs = append(refs, shortNames(refs, users.Parts)...)
	manifest.NameAfterFiles(refs)
	return refs, nil
}

// isTemplate recognises Go's and Jinja's templates, which need not be YAML until they are rendered.
func isTemplate(file *input.File) bool {
	return bytes.Contains(file.Text, []byte("{{")) || bytes.Contains(file.Text, []byte("{%"))
}
