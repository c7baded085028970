// Package wire decodes API objects, from protobuf or from JSON, into one kind
// of tree. A Schema names the few fields that are wanted and the rest is
// skipped, so that an object costs no allocation, and the code that reads the
// tree is written once for both encodings.
package wire

import "fmt"

// The limits are far above any object that an API server stores.
const (
	maxDepth  = 1000
	maxValues = 2_000_000
)

var (
	errTooDeep = fmt.Errorf("an object is nested deeper than the limit of %d levels", maxDepth)
	errTooMany = fmt.Errorf("an object has more than the limit of %d values", maxValues)
)

type shape uint8

const (
	null shape = iota
	text
	escapedText // a JSON string with its quotes, decoded only if someone reads it
	integer
	otherNumber
	boolean
	instant
	object
	array
)

// node links to others by their positions in the tree. Position 0 is no node.
type node struct {
	key, text                 []byte
	number                    int64
	parent, first, last, next int32
	index                     int32 // among its siblings
	shape                     shape
}

// Tree holds one decoded object. Its values point into the decoded bytes, and
// last until it decodes another. The zero value is ready for use.
type Tree struct{ nodes []node }

// reset empties the tree, and returns its root.
func (t *Tree) reset() int32 {
	t.nodes = append(t.nodes[:0], node{}, node{})
	return 1
}

func (t *Tree) add(parent int32, key []byte) (int32, error) {
	if len(t.nodes) > maxValues {
		return 0, errTooMany
	}
	at := int32(len(t.nodes))
	t.nodes = append(t.nodes, node{key: key, parent: parent})
	p := &t.nodes[parent]
	if p.last == 0 {
		p.first = at
	} else {
		t.nodes[p.last].next = at
		t.nodes[at].index = t.nodes[p.last].index + 1
	}
	p.last = at
	return at, nil
}

func (t *Tree) child(parent int32, key string) int32 {
	at := t.nodes[parent].first
	for at != 0 && string(t.nodes[at].key) != key {
		at = t.nodes[at].next
	}
	return at
}
