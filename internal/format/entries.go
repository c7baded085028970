package format

import (
	"iter"

	"github.com/go-json-experiment/json"

	"github.com/prune-review/prune-review/internal/input"
)

// each returns a reader of entries that hands them to add. The JSON library is
// the fast way; where it fails, Decode tells why, with the line.
func each[Entry any](add func(Entry)) func(input.Document) error {
	strict := json.RejectUnknownMembers(true)
	return func(doc input.Document) error {
		var entry Entry
		if !doc.IsJSON() || json.Unmarshal(doc.JSON(), &entry, strict) != nil || !isValid(&entry) {
			entry = *new(Entry)
			if err := doc.Decode(&entry); err != nil {
				return err
			}
		}
		add(entry)
		return nil
	}
}

func isValid[Entry any](entry *Entry) bool {
	checker, ok := any(entry).(input.Checker)
	return !ok || checker.Check() == nil
}

// chunks is a list that grows without being copied.
type chunks[T any] [][]T

const chunkLength = 1024

func (c *chunks[T]) add(element T) {
	if len(*c) == 0 || len((*c)[len(*c)-1]) == chunkLength {
		*c = append(*c, make([]T, 0, chunkLength))
	}
	last := &(*c)[len(*c)-1]
	*last = append(*last, element)
}

func (c chunks[T]) all() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, chunk := range c {
			for _, element := range chunk {
				if !yield(element) {
					return
				}
			}
		}
	}
}
