package files

import "github.com/prune-review/prune-review/internal/input"

// each returns a reader of entries that hands them to add.
func each[Entry any](add func(Entry)) func(input.Document) error {
	return eachValid(func(Entry) error { return nil }, add)
}

// eachValid is each for entries that must pass a check.
func eachValid[Entry any](check func(Entry) error, add func(Entry)) func(input.Document) error {
	return func(doc input.Document) error {
		var entry Entry
		if err := doc.Unmarshal(&entry); err != nil {
			return err
		}
		if err := check(entry); err != nil {
			return doc.Errorf("%w", err)
		}
		add(entry)
		return nil
	}
}
