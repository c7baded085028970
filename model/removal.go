package model

// Removal is what one edit took out of a stream, with enough of what was there
// to put it back in its old order.
type Removal struct {
	Stream StreamName   `json:"stream"`
	UID    string       `json:"uid"`
	Tags   []TagRemoval `json:"tags"`
	// Imageless holds the removed digests whose Image was gone already.
	Imageless []Digest `json:"imageless,omitempty"`
}

// TagRemoval is what one edit took out of a tag.
type TagRemoval struct {
	// Before is the tag as it was. Its Spec is set only if the edit removed it.
	Before Tag `json:"before"`
	// Removed holds positions in Before.Revisions, from 0, in rising order.
	Removed []int `json:"removed"`
}

// Len returns the number of removed revisions.
func (r Removal) Len() int {
	n := 0
	for _, tag := range r.Tags {
		n += len(tag.Removed)
	}
	return n
}

// Where returns the part of the removal for which keep holds.
func (r Removal) Where(keep func(tag Tag, position int) bool) Removal {
	part := Removal{Stream: r.Stream, UID: r.UID, Imageless: r.Imageless}
	for _, tag := range r.Tags {
		var removed []int
		for _, position := range tag.Removed {
			if keep(tag.Before, position) {
				removed = append(removed, position)
			}
		}
		if len(removed) > 0 {
			part.Tags = append(part.Tags, TagRemoval{Before: tag.Before, Removed: removed})
		}
	}
	return part
}
