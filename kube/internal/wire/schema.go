package wire

// Schema lists the wanted fields of a message. A nil Schema keeps all of a JSON
// document, whatever its types.
type Schema []Field

// Field is one field, with its protobuf number and its JSON name.
type Field struct {
	number   int
	name     string
	key      []byte
	kind     fieldKind
	repeated bool
	of       Schema
}

type fieldKind uint8

const (
	anyField fieldKind = iota
	stringField
	intField
	boolField
	timeField
	mapField
	messageField
	inlineField
	embeddedField
)

func newField(number int, name string, kind fieldKind, of Schema) Field {
	return Field{number: number, name: name, key: []byte(name), kind: kind, of: of}
}

// String is a field of text.
func String(number int, name string) Field { return newField(number, name, stringField, nil) }

// Int is a field with a whole number.
func Int(number int, name string) Field { return newField(number, name, intField, nil) }

// Bool is a field that is true or false.
func Bool(number int, name string) Field { return newField(number, name, boolField, nil) }

// Time is a metav1.Time.
func Time(number int, name string) Field { return newField(number, name, timeField, nil) }

// Map is a map of strings, such as annotations.
func Map(number int, name string) Field { return newField(number, name, mapField, nil) }

// Message is a field with fields of its own.
func Message(number int, name string, of ...Field) Field {
	return newField(number, name, messageField, of)
}

// Inline is a protobuf message whose fields JSON writes into the enclosing object.
func Inline(number int, of ...Field) Field { return newField(number, "", inlineField, of) }

// Embedded is a runtime.RawExtension, which is JSON under protobuf too. With no
// fields, all of it is kept.
func Embedded(number int, name string, of ...Field) Field {
	return newField(number, name, embeddedField, of)
}

// Repeated returns a list of f.
func (f Field) Repeated() Field {
	f.repeated = true
	return f
}

func (f *Field) expectation(isList bool) string {
	switch {
	case isList:
		return "a list"
	case f.kind == stringField:
		return "text"
	case f.kind == intField:
		return "a whole number"
	case f.kind == boolField:
		return "true or false"
	case f.kind == timeField:
		return "a time such as 2006-01-02T15:04:05Z"
	}
	return "an object"
}

func (s Schema) byNumber(number int) *Field {
	for i := range s {
		if s[i].number == number {
			return &s[i]
		}
	}
	return nil
}

func (s Schema) byName(name []byte) *Field {
	for i := range s {
		if s[i].kind == inlineField {
			if f := s[i].of.byName(name); f != nil {
				return f
			}
		} else if s[i].name == string(name) {
			return &s[i]
		}
	}
	return nil
}
