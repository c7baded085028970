package files

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// ReadPushed reads what a build pushed: one reference a line, or an SBOM.
func ReadPushed(path string) ([]model.ImageRef, error) {
	f, err := input.Read(path, 64*input.MiB)
	if err != nil {
		return nil, err
	}
	return ParsePushed(f)
}

// ParsePushed is ReadPushed for a file that has been read.
func ParsePushed(f *input.File) ([]model.ImageRef, error) {
	parse := pushedLines
	if isStructured(f) {
		parse = pushedSBOM
	}
	refs, err := parse(f)
	// With nothing pushed every request would be "not-built", and the check would pass.
	if err == nil && len(refs) == 0 {
		err = input.Errorf(f.Name, 0, "it lists no image: expected one reference a line, or `images: [{image: ...}]`")
	}
	return refs, err
}

// isStructured tells YAML or JSON from a list by the first line, since a reference can look like neither.
func isStructured(f *input.File) bool {
	for _, line := range f.Lines() {
		_, err := model.ParseImageRef(line)
		return err != nil && (strings.ContainsAny(line[:1], `{[-%/"`) || strings.Contains(line+" ", ": "))
	}
	return false
}

func pushedLines(f *input.File) (refs []model.ImageRef, err error) {
	for number, line := range f.Lines() {
		ref, err := pushedRef(line)
		if err != nil {
			return nil, &input.Error{File: f.Name, Line: number, Err: err}
		}
		refs = append(refs, ref)
	}
	return refs, nil
}

func pushedSBOM(f *input.File) (refs []model.ImageRef, err error) {
	for doc, err := range f.Documents(input.Options{}) {
		if err != nil {
			return nil, err
		}
		images := doc.Node()
		if images.Kind != yaml.SequenceNode {
			images = input.Get(images, "images")
		}
		if images == nil || images.Kind != yaml.SequenceNode {
			return nil, doc.Errorf("expected one reference a line, or an SBOM with `images: [{image: ...}]`")
		}
		for _, item := range images.Content {
			ref, err := sbomEntry(item)
			if err != nil {
				return nil, &input.Error{File: f.Name, Line: item.Line, Err: err}
			}
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

func sbomEntry(item *yaml.Node) (model.ImageRef, error) {
	if item.Kind == yaml.ScalarNode {
		return pushedRef(item.Value)
	}
	if input.Text(item, "image") == "" {
		return model.ImageRef{}, errors.New("this entry of `images` has no `image`")
	}
	ref, err := pushedRef(input.Text(item, "image"))
	if digest := input.Text(item, "digest"); err == nil && digest != "" && ref.Digest.IsZero() {
		ref.Digest, err = model.ParseDigest(digest)
	}
	return ref, err
}

func pushedRef(text string) (model.ImageRef, error) {
	ref, err := model.ParseImageRef(strings.TrimSpace(text))
	switch {
	case err != nil:
		return ref, fmt.Errorf("%.100q: %w", text, err)
	case ref.Path == "":
		return ref, fmt.Errorf("%q has no image name: write it as name@digest", text)
	}
	return ref, nil
}
