package cli

import (
	"io"

	"github.com/prune-review/prune-review/internal/inuse"
	"github.com/prune-review/prune-review/model"
)

// inUseReader reads the arguments of --in-use, again at every catch-up.
type inUseReader struct{ reader *inuse.Reader }

func newInUseReader(stdin io.Reader) *inUseReader {
	return &inUseReader{inuse.NewReader(stdin)}
}

func (r *inUseReader) readAll(paths []string) ([]model.Reference, error) {
	users, err := r.reader.Read(paths)
	if err != nil {
		return nil, err
	}
	return users.References, nil
}
