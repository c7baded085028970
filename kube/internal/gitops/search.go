// Package gitops finds the images that the files of a GitOps repository use.
// It renders nothing: it joins what Helm or Kustomize might join, and prefers a
// reference too many to one too few.
package gitops

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/manifest"
	"github.com/prune-review/prune-review/kube/internal/wire"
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
		if err := readDocuments(&users, file); err != nil {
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
	for _, ref := range refs {
		ref.User.Kind, ref.User.Name = cmp.Or(ref.User.Kind, "File"), cmp.Or(ref.User.Name, filepath.Base(ref.User.Source))
	}
	return refs, nil
}

// isTemplate recognises Go's and Jinja's templates, which need not be YAML until they are rendered.
func isTemplate(file *input.File) bool {
	return bytes.Contains(file.Text, []byte("{{")) || bytes.Contains(file.Text, []byte("{%"))
}

func readDocuments(users *extract.Users, file *input.File) error {
	var tree wire.Tree
	return manifest.WalkFile(file, func(m manifest.Document) error {
		object, err := tree.JSON(m.JSON, nil)
		if err == nil {
			err = users.Read(m.Kind(object), object, extract.Origin{Source: file.Name, Manifest: true, Thorough: true})
		}
		return m.Wrap(err)
	})
}
