package input

import "bytes"

const (
	// maxDenseValues is also the most that package kube takes in one object.
	maxDenseValues = 2_000_000
	// denseBytes is less than the text of a value in any manifest, with its key and indentation.
	denseBytes = 8
)

// checkDensity refuses YAML that is millions of tiny values, before the parser has spent
// hundreds of bytes on each. It counts the signs that start a value, even in strings.
func (p parser) checkDensity(s section) error {
	if len(s.text) <= maxDenseValues {
		return nil
	}
	values := 0
	for _, sign := range []string{",", "[", "{", ": ", ":\n", "- ", "-\n", "? ", "?\n"} {
		values += bytes.Count(s.text, []byte(sign))
	}
	if values > maxDenseValues && values > len(s.text)/denseBytes {
		return Errorf(p.file, s.line, "the document has more than the limit of %d values: divide it with ---, or leave the file out", maxDenseValues)
	}
	return nil
}
