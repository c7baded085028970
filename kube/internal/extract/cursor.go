package extract

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// cursor is what the way to a value says about the references in it. It is
// passed by value, so a change reaches only what lies below.
type cursor struct {
	*visit
	strength model.Strength
	// stored is set for an object of a cluster, and not for one inside another.
	stored bool
	// literal is set where nothing will fill a placeholder in.
	literal bool
	// ocReads is set in a kind that oc reads, and stock in a field that it reads there.
	ocReads, stock bool
	// searched is set when the strings that no reader knows will be searched.
	searched            bool
	inRelease, inValues bool
	namespace           string
	// prefix is the path to the string that the present document was inside.
	prefix string
	// ranOnce is set in a job that has ended, whose commands will not run again.
	ranOnce bool
	// env is that of the container whose command is being read.
	env wire.Value
}

// reader finds the references at or below a value.
type reader func(cursor, wire.Value)

func (c cursor) read(kind Kind, object wire.Value) {
	c.searched = kind.searched
	if kind.isRecord != nil && kind.isRecord(object) {
		c.strength = model.Record
	}
	if kind.gather != nil && c.strength != model.Record {
		kind.gather(object, &c.parameters)
	}
	anyObject(c, object)
	if kind.read != nil {
		kind.read(c, object)
	}
	if kind.searched {
		search(c, object)
	}
}

// inside returns the cursor for another object that this one carries.
func (c cursor) inside() cursor {
	c.stored, c.literal, c.ocReads = false, false, false
	return c
}

// within returns the cursor for a document that was written into a string.
func (c cursor) within(text wire.Value) cursor {
	c.markKnown(text)
	c.prefix += string(text.AppendPath(nil)) + " > "
	return c.inside()
}

func (c cursor) markKnown(v wire.Value) {
	if c.searched {
		c.known[v] = true
	}
}

func all(readers ...reader) reader {
	if len(readers) == 1 {
		return readers[0]
	}
	return func(c cursor, v wire.Value) {
		for _, read := range readers {
			read(c, v)
		}
	}
}

// at applies readers to whatever a path leads to. Its steps are divided by
// dots: a key; several, as in a|b; either followed by [] for each item; * for
// each member; and ** for each object at any depth, this one included.
func at(path string, readers ...reader) reader {
	read := all(readers...)
	for _, step := range slices.Backward(strings.Split(path, ".")) {
		keys, isList := strings.CutSuffix(step, "[]")
		if isList {
			read = eachChild(read)
		}
		switch keys {
		case "*":
			read = eachChild(read)
		case "**":
			read = eachObject(read)
		default:
			read = member(strings.Split(keys, "|"), read)
		}
	}
	return read
}

func annotation(key string, read reader) reader {
	return at("metadata.annotations", member([]string{key}, read))
}

func member(keys []string, read reader) reader {
	return func(c cursor, v wire.Value) {
		for _, key := range keys {
			if child := v.Get(key); child.Exists() {
				read(c, child)
			}
		}
	}
}

func eachChild(read reader) reader {
	return func(c cursor, v wire.Value) { c.readChildren(v, read) }
}

// readChildren is not part of the closure above, where its loop would allocate.
func (c cursor) readChildren(v wire.Value, read reader) {
	for child := range v.Children() {
		read(c, child)
	}
}

func eachObject(read reader) reader {
	return func(c cursor, v wire.Value) { descend(v, func(object wire.Value) { read(c, object) }) }
}

func descend(v wire.Value, visit func(wire.Value)) {
	if v.IsObject() {
		visit(v)
	}
	for child := range v.Children() {
		descend(child, visit)
	}
}

// record marks a trace of the past, or a destination.
func record(readers ...reader) reader {
	read := all(readers...)
	return func(c cursor, v wire.Value) {
		c.strength = model.Record
		read(c, v)
	}
}

// mention marks a guess in a kind that is otherwise known.
func mention(read reader) reader {
	return func(c cursor, v wire.Value) {
		c.strength = max(c.strength, model.Mentioned)
		read(c, v)
	}
}

// stock marks a field that oc reads, if it reads the kind at all.
func stock(read reader) reader {
	return func(c cursor, v wire.Value) {
		c.stock = c.ocReads
		read(c, v)
	}
}
