package session

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// tidyJournals removes old journals and compresses large ones. It goes by the
// run's last snapshot, which still has what was deleted since, so it errs towards keeping.
func (s *Session) tidyJournals(started time.Time, emit func(model.Event), result *model.Result) {
	var notExpired error
	// Another registry may still have a manifest that it no longer lists.
	if last := s.sources.last; last.Registry == nil {
		notExpired = journal.Expire(s.Cluster(), started.Add(-s.options.KeepJournals), contentsOf(last))
	}
	moved, notCompressed := journal.CompressLarge(s.Cluster(), s.options.Journal)
	result.Journal = cmp.Or(moved[result.Journal], result.Journal)
	if err := errors.Join(notExpired, notCompressed); err != nil {
		emit(Warning(err))
		result.Warned = append(result.Warned, Warning(err))
	}
}

// contents implements journal.Contents.
type contents struct {
	review  *prune.Review
	streams map[model.StreamName]model.Stream
}

func contentsOf(snapshot *model.Snapshot) contents {
	c := contents{review: prune.New(snapshot, model.Policy{}), streams: map[model.StreamName]model.Stream{}}
	for _, stream := range snapshot.Streams {
		c.streams[stream.Name] = stream
	}
	return c
}

func (c contents) Needs(image model.Digest) []model.Digest {
	if c.review.Image(image) == nil {
		return nil
	}
	return c.review.Needs(image)
}

func (c contents) Restorable(removal model.Removal) (images []model.Digest) {
	stream, exists := c.streams[removal.Stream]
	if !exists || stream.UID != removal.UID {
		return nil
	}
	for _, revision := range prune.Missing(stream, removal).RemovedRevisions(time.Time{}) {
		images = append(images, revision.Digest)
	}
	// A tag that only refers to an outside image has no digest, and can always come back.
	return slices.DeleteFunc(images, func(image model.Digest) bool { return !image.IsZero() && c.review.Image(image) == nil })
}
