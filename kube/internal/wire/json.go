package wire

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
)

// anything is the field of a member that no schema describes.
var anything Field

// JSON decodes one document. A field of the schema that has another type is an error.
func (t *Tree) JSON(data []byte, schema Schema) (Value, error) {
	root := t.reset()
	if err := t.wholeJSON(data, root, schema); err != nil {
		return Value{}, err
	}
	return Value{t, root}, nil
}

func (t *Tree) wholeJSON(data []byte, at int32, schema Schema) error {
	s := scanner{data: data}
	if err := t.jsonValue(&s, at, &Field{kind: embeddedField, of: schema}, false); err != nil {
		return err
	}
	return s.end()
}

// jsonValue fills a node with a field's value: with its whole list if isList is set.
func (t *Tree) jsonValue(s *scanner, at int32, f *Field, isList bool) (err error) {
	switch s.peek() {
	case '{':
		err = t.jsonObject(s, at, f.of)
	case '[':
		err = t.jsonArray(s, at, f)
	case '"':
		err = t.nodes[at].setString(s)
	default:
		err = t.nodes[at].setWord(s)
	}
	if err == nil && !t.nodes[at].conform(f, isList) {
		return fmt.Errorf("%s is not %s", cmp.Or(string(Value{t, at}.AppendPath(nil)), "the document"), f.expectation(isList))
	}
	return err
}

func (t *Tree) jsonObject(s *scanner, at int32, schema Schema) error {
	t.nodes[at].shape = object
	return s.each(func(quotedKey []byte) error {
		key, f := keyText(quotedKey), &anything
		if schema != nil {
			if f = schema.byName(key); f == nil {
				return s.skip()
			}
		}
		member, err := t.add(at, key)
		if err != nil {
			return err
		}
		return t.jsonValue(s, member, f, f.repeated)
	})
}

func (t *Tree) jsonArray(s *scanner, at int32, f *Field) error {
	t.nodes[at].shape = array
	return s.each(func([]byte) error {
		item, err := t.add(at, nil)
		if err != nil {
			return err
		}
		return t.jsonValue(s, item, f, false)
	})
}

func (n *node) setString(s *scanner) error {
	quoted, err := s.quoted()
	switch {
	case err != nil:
		return err
	case bytes.IndexByte(quoted, '\\') >= 0:
		n.shape, n.text = escapedText, quoted
	default:
		n.shape, n.text = text, quoted[1:len(quoted)-1]
	}
	return nil
}

func (n *node) setWord(s *scanner) error {
	word, err := s.word()
	if err != nil {
		return err
	}
	switch word[0] {
	case 'n':
	case 't':
		n.shape, n.number = boolean, 1
	case 'f':
		n.shape = boolean
	default:
		n.shape, n.text = integer, word
		if n.number, err = strconv.ParseInt(string(word), 10, 64); err != nil {
			n.shape = otherNumber
		}
	}
	return nil
}

// conform reports whether a decoded value has its field's type. Reading a bad
// time as none would make an image look old.
func (n *node) conform(f *Field, isList bool) bool {
	if n.shape == null {
		return true
	}
	if isList {
		return n.shape == array
	}
	switch f.kind {
	case stringField:
		return n.shape == text || n.shape == escapedText
	case intField:
		return n.shape == integer
	case boolField:
		return n.shape == boolean
	case timeField:
		t, ok := parseTime(n.text)
		n.shape, n.number, n.text = instant, t.Unix(), nil
		return ok
	case mapField, messageField, inlineField:
		return n.shape == object
	case anyField, embeddedField:
	}
	return f.of == nil || n.shape == object
}
