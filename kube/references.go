package kube

import (
	"cmp"
	"io"
	"path/filepath"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/gitops"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// ReadReferences returns what the manifests in a file, below a folder, or on
// stdin for "-", say of images. Each user's Source is its file. A document of an
// unknown kind, or of none, is searched for mentions.
func ReadReferences(path string, stdin io.Reader) ([]model.Reference, error) {
	var users extract.Users
	var tree wire.Tree
	err := walkManifests(path, stdin, func(m manifest) error {
		object, err := tree.JSON(m.json, nil)
		if err != nil {
			return m.wrap(err)
		}
		before := len(users.References)
		err = users.Read(m.kind(object), object, extract.Origin{Source: m.file, Manifest: true})
		if len(users.References) > before {
			user := users.References[before].User
			user.Kind, user.Name = cmp.Or(user.Kind, "File"), cmp.Or(user.Name, filepath.Base(m.file))
		}
		return m.wrap(err)
	})
	if err != nil {
		return nil, err
	}
	return users.References, nil
}

// SearchFiles returns every image that the files of a repository may use, given
// their paths and contents. documents are YAML, JSON or templates of them, and
// texts are anything else. Unlike ReadReferences it guesses: it searches known
// kinds too, joins a tag in one file to a repository in another, and gives a
// model.WholeStream where the tag is a parameter.
func SearchFiles(documents, texts map[string][]byte) ([]model.Reference, error) {
	return gitops.Search(documents, texts)
}

func (m manifest) kind(object wire.Value) extract.Kind { return gitops.KindOf(object, m.list) }
