package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/prune-review/prune-review/internal/format"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// inUseReader reads the arguments of --in-use, again at every catch-up.
type inUseReader struct {
	stdin io.Reader
	// piped holds what came from a pipe, which can be read only once.
	piped map[string][]model.Reference
}

func newInUseReader(stdin io.Reader) *inUseReader {
	return &inUseReader{stdin: stdin, piped: map[string][]model.Reference{}}
}

func (r *inUseReader) readAll(paths []string) ([]model.Reference, error) {
	var all []model.Reference
	for _, path := range paths {
		refs, err := r.read(path)
		if err != nil {
			return nil, fmt.Errorf("--in-use: %w", err)
		}
		all = append(all, refs...)
	}
	return all, nil
}

func (r *inUseReader) read(path string) (refs []model.Reference, err error) {
	if info, err := os.Stat(path); path != "-" && (err != nil || info.IsDir() || info.Mode().IsRegular()) {
		return readInUse(path)
	}
	if _, done := r.piped[path]; !done {
		if r.piped[path], err = r.readPipe(path); err != nil {
			delete(r.piped, path)
		}
	}
	return r.piped[path], err
}

// readPipe goes through a file, because telling a list from manifests takes a
// first look.
func (r *inUseReader) readPipe(path string) (refs []model.Reference, err error) {
	var content *input.File
	if path == "-" {
		content, err = input.ReadFrom("standard input", r.stdin, input.GiB)
	} else {
		content, err = input.Read(path, input.GiB)
	}
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "prune-review-piped-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Remove(file.Name())) }()
	_, err = file.Write(content.Text)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	refs, err = readInUse(file.Name())
	if placed, ok := errors.AsType[*input.Error](err); ok {
		placed.File = content.Name
	}
	for _, ref := range refs {
		ref.User.Source = content.Name
	}
	return refs, err
}

func readInUse(path string) ([]model.Reference, error) {
	refs, isManifests, err := format.ReadInUse(path)
	if isManifests {
		return kube.ReadReferences(path, nil)
	}
	return refs, err
}
