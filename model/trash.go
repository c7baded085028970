package model

import "time"

// StateNamespace is what a snapshot knows of the state namespace.
type StateNamespace struct {
	// Namespace is its name. Its streams are locked, whether or not it is trusted.
	Namespace string
	// Trusted is set when it has the label, and its records could be read.
	Trusted bool
	// Trash holds the sound shards. The stream and the hold of any other are
	// reviewed as they are, and so keep their images.
	Trash []TrashShard
}

// TrashShard is a part of the trash: a record, with the stream that lists its
// images and the hold that names them there. All three have its name.
type TrashShard struct {
	Name    string
	Entries []TrashEntry
}

// TrashEntry is a revision, or an untagged image, that waits in the trash.
type TrashEntry struct {
	// Stream is where it came from, and UID is that stream's. An untagged image has its origin.
	Stream StreamName
	UID    string
	// Before is the tag as it was, as in TagRemoval; nil for an untagged image.
	// Position is in its revisions, from 0.
	Before   *Tag
	Position int
	Digest   Digest

	User, Reason   string
	Trashed, Until time.Time
	// Deleting is set once a run has begun to delete its image, which may lack blobs since.
	Deleting bool
}

// Tag returns the name of its old tag, or "".
func (e TrashEntry) Tag() string {
	if e.Before == nil {
		return ""
	}
	return e.Before.Name
}

// OldName returns namespace/stream:tag, or as much of that as it had.
func (e TrashEntry) OldName() string {
	if e.Before == nil {
		return e.Stream.String()
	}
	return e.Stream.String() + ":" + e.Before.Name
}

// ExpiredAt reports whether its time is up.
func (e TrashEntry) ExpiredAt(now time.Time) bool { return e.Deleting || !now.Before(e.Until) }
