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
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/extract"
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

func readDocuments(users *extract.Users, file *input.File) error {
	var tree wire.Tree
	// kubectl accepts a key that is given twice, so real manifests have them.
	for document, err := range file.Documents(input.Options{AllowDuplicateKeys: true, SplitLists: true}) {
		if err != nil {
			return err
		}
		object, err := tree.JSON(document.JSON(), nil)
		if err == nil {
			err = users.Read(KindOf(object, document.List), object, extract.Origin{Source: file.Name, Manifest: true, Thorough: true})
		}
		if err != nil {
			return &input.Error{File: file.Name, Line: document.Line, Err: err}
		}
	}
	return nil
}

// isTemplate recognises Go's and Jinja's templates, which need not be YAML until they are rendered.
func isTemplate(file *input.File) bool {
	return bytes.Contains(file.Text, []byte("{{")) || bytes.Contains(file.Text, []byte("{%"))
}

// KindOf returns an object's kind, or else that of the list around it.
func KindOf(object wire.Value, list input.ListType) extract.Kind {
	if object.Get("kind").Exists() {
		return extract.LookupVersioned(cmp.Or(object.Get("apiVersion").String(), list.APIVersion), object.Get("kind").String())
	}
	return extract.LookupVersioned(list.APIVersion, strings.TrimSuffix(list.Kind, "List"))
}
