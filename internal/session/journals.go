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
// review from before the run, so it errs towards keeping.
func (s *Session) tidyJournals(job Job, started time.Time, result *model.Result) {
	var notExpired error
	// Another registry may still have a manifest that it no longer lists.
	if job.Review.Snapshot().Registry == nil {
		notExpired = journal.Expire(s.Cluster(), started.Add(-s.options.KeepJournals), contentsOf(job.Review))
	}
	moved, notCompressed := journal.CompressLarge(s.Cluster(), s.options.Journal)
	result.Journal = cmp.Or(moved[result.Journal], result.Journal)
	if err := errors.Join(notExpired, notCompressed); err != nil {
		warning := model.Event{Step: model.StepCheck, Kind: model.Warned, Err: err}
		job.Emit(warning)
		result.Warned = append(result.Warned, warning)
	}
}

// contents implements journal.Contents.
type contents struct {
	review  *prune.Review
	streams map[model.StreamName]model.Stream
}

func contentsOf(review *prune.Review) contents {
	c := contents{review: review, streams: map[model.StreamName]model.Stream{}}
	for _, stream := range review.Snapshot().Streams {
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
