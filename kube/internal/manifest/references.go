package manifest

import (
	"cmp"
	"io"
	"path/filepath"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// ReadReferences is kube.ReadReferences.
func ReadReferences(path string, stdin io.Reader) ([]model.Reference, error) {
	var users extract.Users
	if err := Walk(path, stdin, UserReader(&users, false)); err != nil {
		return nil, err
	}
	NameAfterFiles(users.References)
	return users.References, nil
}

// UserReader returns a visitor that adds each manifest to users. thorough is as in extract.Origin.
func UserReader(users *extract.Users, thorough bool) func(Document) error {
	var tree wire.Tree
	return func(m Document) error {
		object, err := tree.JSON(m.JSON, nil)
		if err != nil {
			return err
		}
		return users.Read(m.kind(object), object, extract.Origin{Source: m.File, Manifest: true, Thorough: thorough})
	}
}

// NameAfterFiles gives a kind and a name to each user that lacks them.
func NameAfterFiles(refs []model.Reference) {
	for _, ref := range refs {
		ref.User.Kind, ref.User.Name = cmp.Or(ref.User.Kind, "File"), cmp.Or(ref.User.Name, filepath.Base(ref.User.Source))
	}
}
