package kube

import (
	"fmt"
	"io"

	"github.com/prune-review/prune-review/internal/input"
)

const maxManifestBytes = 2 * input.GiB

// manifest is one document of a file, or one item of a list in it.
type manifest struct {
	file string
	line int
	json []byte
	// list is the type of the list around it. The items of an ImageList have none of their own.
	list input.ListType
}

func (m manifest) wrap(err error) error {
	if err == nil {
		return nil
	}
	return &input.Error{File: m.file, Line: m.line, Err: err}
}

// walkManifests visits the documents of a file, of the files below a folder, or of stdin for "-".
func walkManifests(path string, stdin io.Reader, visit func(manifest) error) error {
	files, err := input.Walk(path)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
	}
	return walkFiles(files, stdin, visit)
}

func walkFiles(paths []string, stdin io.Reader, visit func(manifest) error) error {
	for _, path := range paths {
		file, err := readFile(path, stdin)
		if err != nil {
			return err
		}
		// kubectl accepts a key that is given twice, so real manifests have them.
		for document, err := range file.Documents(input.Options{AllowDuplicateKeys: true, SplitLists: true}) {
			if err != nil {
				return err
			}
			if err := visit(manifest{file: document.File, line: document.Line, json: document.JSON(), list: document.List}); err != nil {
				return err
			}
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
