package input

import (
	"errors"
	"iter"

	"go.yaml.in/yaml/v3"
)

// ErrEmpty is the cause when a file that needs a document has none.
var ErrEmpty = errors.New("the file is empty")

// Options says how to read documents.
type Options struct {
	// AllowDuplicateKeys accepts a key that a mapping has twice. The last one
	// counts, and a Node holds only that one.
	AllowDuplicateKeys bool
	// SplitLists yields the items of a Kubernetes list, or of a bare sequence,
	// in its place. A huge list is then never held as one tree. Objects that
	// were joined with no --- are an error, even with AllowDuplicateKeys.
	SplitLists bool
}

// Document is one YAML document or JSON value.
type Document struct {
	File string
	// Line is where its content starts.
	Line int
	// List is the type of the list that this is an item of. The items of a
	// list from the API, such as an ImageList, have no type of their own.
	List ListType
	// One of json and node is set.
	json []byte
	node *yaml.Node
}

// IsJSON reports whether the document was written as JSON.
func (d Document) IsJSON() bool { return d.node == nil }

// Errorf returns an Error at the document's first line.
func (d Document) Errorf(format string, args ...any) error {
	return Errorf(d.File, d.Line, format, args...)
}

// Node returns the document's root, whose lines are those of the file. Each
// alias is replaced by the node that it names, and each merge key (<<) by the
// keys that it brings. So a node may be shared, and must not be changed.
func (d Document) Node() *yaml.Node {
	if d.IsJSON() {
		return d.reader().node()
	}
	return d.node
}

// JSON returns the document as JSON, which must not be changed. YAML is read
// as kubectl reads it, so that a bare yes is true; but a number that JSON can
// hold keeps its spelling, as in 1.10, and the name of an object stays text.
func (d Document) JSON() []byte {
	if d.IsJSON() {
		return d.json
	}
	return appendJSON(nil, d.node, appendScalar)
}

// Documents yields the file's documents in order, but for those that are empty
// or null. YAML documents are divided by ---, and JSON values may also just
// follow each other. The sequence ends at the first error.
func (f *File) Documents(options Options) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		p := parser{file: f.Name, Options: options}
		for result := range inOrder(p.jobs(f.Text)) {
			for _, doc := range result.docs {
				if !yield(doc, nil) {
					return
				}
			}
			if result.err != nil {
				yield(Document{}, result.err)
				return
			}
		}
	}
}

// Manifests yields Kubernetes objects, with the items of a list in its place.
// kubectl accepts a key that is given twice, so real manifests have them.
func (f *File) Manifests() iter.Seq2[Document, error] {
	return f.Documents(Options{AllowDuplicateKeys: true, SplitLists: true})
}

// Document returns the only document of a file that must have exactly one.
func (f *File) Document(options Options) (Document, error) {
	var only Document
	for doc, err := range f.Documents(options) {
		if err != nil {
			return Document{}, err
		}
		if only.Line != 0 {
			return Document{}, doc.Errorf("a second document starts here, and the file may hold only one")
		}
		only = doc
	}
	if only.Line == 0 {
		return Document{}, &Error{File: f.Name, Err: ErrEmpty}
	}
	return only, nil
}
