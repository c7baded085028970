// Package manifest reads API objects from files: manifests, dumps and must-gathers.
package manifest

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
)

const maxManifestBytes = 2 * input.GiB

// Document is one document of a file, or one item of a list in it.
type Document struct {
	File string
	line int
	JSON []byte
	// List is the type of the list around it. The items of an ImageList have none of their own.
	List input.ListType
}

// Walk visits the documents of a file, of the files below a folder, or of stdin for "-".
func Walk(path string, stdin io.Reader, visit func(Document) error) error {
	files, err := input.Walk(path)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
	}
	return walkFiles(files, stdin, visit)
}

func walkFiles(paths []string, stdin io.Reader, visit func(Document) error) error {
	for _, path := range paths {
		file, err := readFile(path, stdin)
		if err != nil {
			return err
		}
		if err := WalkFile(file, visit); err != nil {
			return err
		}
	}
	return nil
}

// WalkFile visits the documents of one file. It gives a visit's error the file and the line.
func WalkFile(file *input.File, visit func(Document) error) error {
	for document, err := range file.Manifests() {
		if err != nil {
			return err
		}
		if err := visit(Document{File: document.File, line: document.Line, JSON: document.JSON(), List: document.List}); err != nil {
			return &input.Error{File: document.File, Line: document.Line, Err: err}
		}
	}
	return nil
}

func readFile(path string, stdin io.Reader) (*input.File, error) {
	if path == input.Stdin && stdin != nil {
		return input.ReadFrom("standard input", stdin, maxManifestBytes)
	}
	return input.Read(path, maxManifestBytes)
}

// kind returns an object's kind, or else that of the list around it.
func (m Document) kind(object wire.Value) extract.Kind {
	if object.Get("kind").Exists() {
		return extract.LookupVersioned(cmp.Or(object.Get("apiVersion").String(), m.List.APIVersion), object.Get("kind").String())
	}
	return extract.LookupVersioned(m.List.APIVersion, strings.TrimSuffix(m.List.Kind, "List"))
}
