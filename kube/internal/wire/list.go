package wire

import (
	"bytes"
	"errors"
	"fmt"
)

var (
	errNoList = errors.New("the reply is not a list of objects")

	listMeta = Schema{String(2, "resourceVersion"), String(3, "continue"), Int(4, "remainingItemCount")}
)

// Page is what one page of a list says of itself.
type Page struct {
	Version   string
	Next      string // the continue token; empty on the last page
	Items     int
	Remaining int // 0 if the server does not tell
}

func (p *Page) setMeta(meta Value) {
	p.Version, p.Next = meta.Get("resourceVersion").String(), meta.Get("continue").String()
	p.Remaining = int(max(0, meta.Get("remainingItemCount").Int()))
}

// JSONList visits each item of a page in turn. A reply that is no list is an
// error, since taking it for an empty one would hide every user of an image.
func (t *Tree) JSONList(data []byte, schema Schema, visit func(Value) error) (Page, error) {
	s := scanner{data: data}
	if s.peek() != '{' {
		return Page{}, errNoList
	}
	var page Page
	var isList bool
	err := s.each(func(key []byte) error {
		switch string(keyText(key)) {
		case "metadata":
			meta, err := t.nextJSON(&s, &Field{kind: messageField, of: listMeta})
			page.setMeta(meta)
			return err
		case "kind":
			kind, err := s.quoted()
			isList = isList || bytes.HasSuffix(kind, []byte(`List"`))
			return err
		case "items":
			isList = true
			return t.jsonItems(&s, &page, schema, visit)
		}
		return s.skip()
	})
	if err == nil && !isList {
		err = errNoList
	}
	if err != nil {
		return Page{}, err
	}
	return page, s.end()
}

func (t *Tree) jsonItems(s *scanner, page *Page, schema Schema, visit func(Value) error) error {
	switch s.peek() {
	case 'n':
		return s.skip()
	case '[':
		f := &Field{kind: messageField, of: schema}
		return s.each(func([]byte) error {
			item, err := t.nextJSON(s, f)
			return t.takeItem(page, item, err, visit)
		})
	}
	return errNoList
}

func (t *Tree) nextJSON(s *scanner, f *Field) (Value, error) {
	root := t.reset()
	return Value{t, root}, t.jsonValue(s, root, f, false)
}

// ProtobufList is JSONList for protobuf, where every list has its metadata in
// field 1 and its items in field 2.
func (t *Tree) ProtobufList(data []byte, schema Schema, visit func(Value) error) (Page, error) {
	kind, message, err := unwrap(data)
	if err != nil {
		return Page{}, err
	}
	if schema == nil || !bytes.HasSuffix(kind, []byte("List")) {
		return Page{}, errNoList
	}
	var page Page
	err = eachRecord(message, func(r record) error {
		switch r.number {
		case 1:
			meta, err := t.bareProtobuf(r.bytes, listMeta)
			page.setMeta(meta)
			return err
		case 2:
			item, err := t.bareProtobuf(r.bytes, schema)
			return t.takeItem(&page, item, err, visit)
		}
		return nil
	})
	return page, err
}

func (t *Tree) takeItem(page *Page, item Value, err error, visit func(Value) error) error {
	page.Items++
	if err == nil {
		return visit(item)
	}
	// The name comes first, so it has usually been read.
	if name := (Value{t, 1}).Get("metadata", "name"); name.IsText() {
		return fmt.Errorf("cannot decode %.100q: %w", name, err)
	}
	return fmt.Errorf("cannot decode an object: %w", err)
}
