package files

import (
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
