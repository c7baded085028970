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
	var tree wire.Tree
	err := Walk(path, stdin, func(m Document) error {
		object, err := tree.JSON(m.JSON, nil)
		if err != nil {
			return m.Wrap(err)
		}
		before := len(users.References)
		err = users.Read(m.Kind(object), object, extract.Origin{Source: m.File, Manifest: true})
		if len(users.References) > before {
			user := users.References[before].User
			user.Kind, user.Name = cmp.Or(user.Kind, "File"), cmp.Or(user.Name, filepath.Base(m.File))
		}
		return m.Wrap(err)
	})
	if err != nil {
		return nil, err
	}
	return users.References, nil
}
