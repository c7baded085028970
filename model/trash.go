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

// Removals returns the shard's revisions as one removal for each stream.
func (s TrashShard) Removals() []Removal {
	type tagKey struct {
		stream StreamName
		name   string
	}
	var removals []Removal
	streams, tags := map[StreamName]int{}, map[tagKey]int{}
	for _, entry := range s.Entries {
		if entry.Before == nil {
			continue
		}
		if _, seen := streams[entry.Stream]; !seen {
			streams[entry.Stream], removals = len(removals), append(removals, Removal{Stream: entry.Stream, UID: entry.UID})
		}
		removal, key := &removals[streams[entry.Stream]], tagKey{entry.Stream, entry.Before.Name}
		if _, seen := tags[key]; !seen {
			tags[key], removal.Tags = len(removal.Tags), append(removal.Tags, TagRemoval{Before: *entry.Before})
		}
		removal.Tags[tags[key]].Removed = append(removal.Tags[tags[key]].Removed, entry.Position)
	}
	return removals
}

// TrashStatus is how an entry of the trash stands.
type TrashStatus string

// The statuses. A confirmed run takes the last three out of the trash, and deletes nothing for them.
const (
	TrashWaiting  TrashStatus = "waiting"
	TrashNeeded   TrashStatus = "needed"   // it never expires
	TrashExpired  TrashStatus = "expired"  // a plan deletes its image
	TrashReleased TrashStatus = "released" // it has expired, and its image stays for another reason
	TrashReturned TrashStatus = "returned" // its stream lists it again
	TrashGone     TrashStatus = "gone"     // its image has been deleted
)

// Trashed is an entry of the trash, as a review sees it.
type Trashed struct {
	*TrashEntry
	Shard  string
	Status TrashStatus
	// Need is set for TrashNeeded.
	Need Reason
	// Size is the whole image. Frees is what comes free when it expires: a blob
	// counts for the last entry that has it, and not at all while anything else does.
	Size, Frees int64
}

// The rules of the state namespace. The first two lock, and the last deletes.
const (
	RuleStateNamespace Rule = "state-namespace"
	RuleInTrash        Rule = "in-trash"      // Detail: the old name, and until when
	RuleTrashExpired   Rule = "trash-expired" // Detail: the same
)
