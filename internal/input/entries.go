package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// streamAbove is the size from which JSON is read as a stream. It must then be
// plain JSON, with no comments.
const streamAbove = 8 << 20

// Entries says what to do with a file of one mapping that has long lists.
type Entries struct {
	// Lists has a function for the entries under each of some top-level keys.
	// An entry is valid only during the call.
	Lists map[string]func(Document) error
	// Rest is called last, with the mapping less those entries. Its error comes
	// before an entry's, since it can tell that the file is of another kind.
	Rest func(Document) error
}

// ReadEntries reads the file one entry at a time.
func (r *Reader) ReadEntries(entries Entries) error {
	e := entryReader{Entries: entries, parser: parser{file: r.Name}}
	r.Reader = bufio.NewReaderSize(r.Reader, streamAbove)
	var rest Document
	head, err := r.Peek(streamAbove)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return fileError(r.Name, err)
	case err == nil && startsAsJSON(bytes.TrimSpace(head)):
		rest, err = e.stream(r.Reader, 1)
	default:
		rest, err = e.whole(r)
	}
	if err != nil {
		return err
	}
	return cmp.Or(entries.Rest(rest), e.refused)
}

type entryReader struct {
	Entries
	parser
	// refused is the first error about an entry. The later ones are skipped.
	refused error
}

func (e *entryReader) entry(key string, doc Document) {
	if e.refused == nil {
		e.refused = e.Lists[key](doc)
	}
}

// stream reads one JSON object, and holds no more than one entry of it at a time.
func (e *entryReader) stream(source io.Reader, line int) (Document, error) {
	r := &jsonReader{file: e.file, line: line}
	r.Decoder = newDecoder(io.TeeReader(source, r), false)
	if r.PeekKind() != '{' {
		return Document{}, Errorf(e.file, line, "expected an object with apiVersion and kind")
	}
	rest := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Style: yaml.FlowStyle, Line: line}
	for key := range r.members() {
		rest.Content = append(rest.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key, Line: r.line})
		if e.Lists[key] == nil || r.PeekKind() != '[' {
			rest.Content = append(rest.Content, r.value().Node())
			continue
		}
		rest.Content = append(rest.Content, &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Line: r.line})
		for range r.members() {
			e.entry(key, r.value())
		}
	}
	if r.err != nil {
		return Document{}, r.fault()
	}
	if r.token(); !errors.Is(r.err, io.EOF) {
		return Document{}, Errorf(e.file, r.line, "more text follows the end of the document")
	}
	return Document{File: e.file, Line: line, node: rest}, nil
}

func (e *entryReader) whole(r *Reader) (Document, error) {
	file, err := r.ReadAll()
	if err != nil {
		return Document{}, err
	}
	rest, batches := section{text: file.Text, line: 1}.cutLists(slices.Collect(maps.Keys(e.Lists))...)
	doc, err := (&File{Name: file.Name, Text: rest.text}).Document(Options{})
	switch {
	case err != nil:
		return Document{}, err
	case doc.IsJSON():
		return e.stream(bytes.NewReader(doc.json), doc.Line)
	}
	for key, list := range doc.children() {
		if e.Lists[key] != nil && list.node.Kind == yaml.SequenceNode {
			for _, item := range list.items() {
				e.entry(key, item)
			}
			list.node.Content = nil
		}
	}
	return doc, e.batches(batches)
}

func (e *entryReader) batches(batches []batch) error {
	jobs := make([]job, len(batches))
	for i, b := range batches {
		jobs[i] = func() parsed { return e.items(b) }
	}
	for result := range inOrder(slices.Values(jobs)) {
		if result.err != nil {
			return result.err
		}
		for _, item := range result.docs {
			e.entry(batches[0].key, item)
		}
		batches = batches[1:]
	}
	return nil
}
