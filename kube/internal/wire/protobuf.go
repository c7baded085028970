package wire

import (
	"bytes"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

const protobufMagic = "k8s\x00"

var errBadProtobuf = errors.New("not valid protobuf")

// record is one field as protobuf writes it: a number or some bytes.
type record struct {
	number int
	wire   protowire.Type
	varint uint64
	bytes  []byte
}

// eachRecord visits the fields of a message.
func eachRecord(message []byte, visit func(record) error) error {
	for len(message) > 0 {
		number, wire, n := protowire.ConsumeTag(message)
		if n < 0 {
			return errBadProtobuf
		}
		message = message[n:]
		r := record{number: int(number), wire: wire}
		switch wire { //nolint:exhaustive // the API has no use for the others, so they are skipped alike
		case protowire.BytesType:
			r.bytes, n = protowire.ConsumeBytes(message)
		case protowire.VarintType:
			r.varint, n = protowire.ConsumeVarint(message)
		default:
			n = protowire.ConsumeFieldValue(number, wire, message)
		}
		if n < 0 {
			return errBadProtobuf
		}
		message = message[n:]
		if err := visit(r); err != nil {
			return err
		}
	}
	return nil
}

// firstTwo returns fields 1 and 2, which is all of a map's entry, a time, a raw
// extension and an envelope.
func firstTwo(message []byte) (first, second record, err error) {
	err = eachRecord(message, func(r record) error {
		switch r.number {
		case 1:
			first = r
		case 2:
			second = r
		}
		return nil
	})
	return first, second, err
}

// unwrap opens the envelope around a reply.
func unwrap(data []byte) (kind, message []byte, err error) {
	envelope, ok := bytes.CutPrefix(data, []byte(protobufMagic))
	if !ok {
		return nil, nil, errBadProtobuf
	}
	typeMeta, content, err := firstTwo(envelope)
	if err != nil || content.wire != protowire.BytesType {
		return nil, nil, errBadProtobuf
	}
	_, kindField, err := firstTwo(typeMeta.bytes)
	return kindField.bytes, content.bytes, err
}

// Protobuf decodes one object in its envelope.
func (t *Tree) Protobuf(data []byte, schema Schema) (Value, error) {
	_, message, err := unwrap(data)
	if err != nil {
		return Value{}, err
	}
	return t.bareProtobuf(message, schema)
}

func (t *Tree) bareProtobuf(message []byte, schema Schema) (Value, error) {
	root := t.reset()
	if err := t.message(message, root, schema); err != nil {
		return Value{}, err
	}
	return Value{t, root}, nil
}

func (t *Tree) message(message []byte, at int32, schema Schema) error {
	t.nodes[at].shape = object
	return eachRecord(message, func(r record) error {
		f := schema.byNumber(r.number)
		switch {
		case f == nil:
			return nil
		case r.wire != f.wireType():
			return fmt.Errorf("%w: %s is not %s", errBadProtobuf, f.name, f.expectation(false))
		case f.kind == inlineField:
			return t.message(r.bytes, at, f.of)
		}
		slot, err := t.slot(at, f)
		if err != nil {
			return err
		}
		return t.protobufValue(r, slot, f)
	})
}

func (f *Field) wireType() protowire.Type {
	if f.kind == intField || f.kind == boolField {
		return protowire.VarintType
	}
	return protowire.BytesType
}

// slot returns the node for a field's next value. Protobuf writes a list or a
// map as one record for each entry, in any order among the other fields.
func (t *Tree) slot(parent int32, f *Field) (at int32, err error) {
	if at = t.child(parent, f.name); at == 0 {
		at, err = t.add(parent, f.key)
	}
	if err != nil || !f.repeated {
		return at, err
	}
	t.nodes[at].shape = array
	return t.add(at, nil)
}

func (t *Tree) protobufValue(r record, at int32, f *Field) error {
	n := &t.nodes[at]
	switch f.kind {
	case stringField, anyField:
		n.shape, n.text = text, r.bytes
	case intField:
		n.shape, n.number = integer, int64(r.varint)
	case boolField:
		n.shape, n.number = boolean, int64(r.varint)
	case messageField, inlineField:
		return t.message(r.bytes, at, f.of)
	case timeField, mapField, embeddedField:
		return t.wrappedValue(r.bytes, at, f)
	}
	return nil
}

// wrappedValue reads the messages that JSON writes in a form of their own.
func (t *Tree) wrappedValue(message []byte, at int32, f *Field) error {
	first, second, err := firstTwo(message)
	switch {
	case err != nil, len(message) == 0:
		return err
	case f.kind == timeField:
		t.nodes[at].shape, t.nodes[at].number = instant, int64(first.varint)
	case f.kind == mapField:
		t.nodes[at].shape = object
		if at, err = t.add(at, first.bytes); err == nil {
			t.nodes[at].shape, t.nodes[at].text = text, second.bytes
		}
	case len(first.bytes) > 0:
		if err = t.wholeJSON(first.bytes, at, f.of); err != nil {
			err = fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return err
}
