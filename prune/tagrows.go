package prune

import (
	"strings"

	"github.com/prune-review/prune-review/model"
)

// TagRow sums up the rows of one tag, which run from First up to, but not including, End.
type TagRow struct {
	Name       string
	First, End Entry
	Stored     int64
	// Needed is set when one of them is locked, or is kept for a mention.
	Needed bool
}

// TagRows returns the tags that have revisions, of a group that is a stream.
func (r *Review) TagRows(g Group) []TagRow {
	group := &r.groups[g]
	if len(group.children) > 0 || int(group.first) >= r.revisions {
		return nil
	}
	s := r.streamOf(group.first)
	rows := make([]TagRow, 0, len(s.tags))
	for i, name := range s.tagNames() {
		t := &s.tags[i]
		if t.revisions == 0 {
			continue
		}
		row := TagRow{Name: name, First: t.head, End: t.head + Entry(t.revisions)}
		for e := row.First; e < row.End; e++ {
			row.Stored += r.entryStored[e]
			row.Needed = row.Needed || r.locked(e) || r.verdict(e) == model.VerdictMentioned
		}
		rows = append(rows, row)
	}
	return rows
}

// packTagNames copies the names into one block. Scattered as they were read,
// fetching them takes longer than matching them.
func (s *stream) packTagNames() []string {
	names := make([]string, len(s.tags))
	for i := range s.tags {
		names[i] = s.tags[i].Name
	}
	block := strings.Join(names, "")
	for i, name := range names {
		names[i], block = block[:len(name)], block[len(name):]
	}
	return names
}
