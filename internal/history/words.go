package history

import (
	"cmp"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/text"
)

// Who is the run's user, with a service account as namespace/name.
func (r Run) Who() string {
	if account, ok := strings.CutPrefix(r.User, "system:serviceaccount:"); ok {
		return strings.Replace(account, ":", "/", 1)
	}
	return cmp.Or(r.User, "unknown")
}

// Freed is the size that the run freed, or "?" where it is not known.
func (r Run) Freed() string {
	if r.Estimated && r.Done.Blobs > 0 {
		return "?"
	}
	return text.Size(r.Done.Bytes)
}

// Note tells what else a reader of the list should know, or is "".
func (r Run) Note(now time.Time) string {
	switch {
	case !r.Success:
		cause, _, _ := strings.Cut(r.Error, "\n")
		return "failed: " + cause
	case r.Done.Revisions > 0 && r.TrashUntil.After(now):
		return text.Number(r.Done.Revisions) + " can come back until " + r.TrashUntil.In(now.Location()).Format("2 Jan")
	case r.Done == Counts{}:
		return "nothing to do"
	case r.Done.Revisions == 0 && r.Done.Images == 0:
		return text.Count(r.Done.Blobs, "blob") + " only"
	}
	return ""
}

// Name is stream:tag, or what stands for it.
func (e Entry) Name() string {
	if e.Tag == "" {
		return "untagged image"
	}
	return e.Stream.String() + ":" + e.Tag
}

// Reason is the entry's message, or says that there is none.
func (e Entry) Reason() string { return cmp.Or(e.Message, "the run recorded no reason") }

// Fate says what the run did with the entry.
func (r Run) Fate(e Entry) Action {
	switch {
	case e.ImageDeleted:
		return Deleted
	case r.Action == Trashed:
		return Trashed
	}
	return Untagged
}

// EstimatedNote explains Run.Estimated.
const EstimatedNote = "It left no summary, so these are the deletions that its journal announced, and their size is unknown."

// Outcome sums the run up, as in "removed 3 revisions, deleted 2 images, freed 1.2 GiB".
func (r Run) Outcome() string {
	verb := "removed "
	if r.Action == Trashed {
		verb = "trashed "
	}
	outcome := verb + text.Count(r.Done.Revisions, "revision") + ", deleted " + text.Count(r.Done.Images, "image")
	if r.Estimated {
		return outcome
	}
	return outcome + ", freed " + r.Freed()
}

// Restoration is what putting entries back does, or would do.
type Restoration struct {
	// Names are the revisions that come back, and Refused says why others cannot.
	Names, Refused []string
}
