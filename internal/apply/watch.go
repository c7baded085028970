package apply

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var errWatchLost = errors.New("cannot watch images and streams, so a new push would not be seen")

// watch spares whatever has arrived since the snapshot, and whatever arrives
// from now on. Its context ends if the watch does.
func (r *run) watch(parent context.Context, review *prune.Review) (ctx context.Context, stop func(), err error) {
	started := time.Now().Round(0) // the wall clock counts a sleep too
	arrived := func(arrival model.Arrival) {
		for _, digest := range arrival.Digests {
			r.guard.protect(arrival, review.Needs(digest))
		}
	}
	// The watch outlives an interrupt, for the sake of the requests in flight.
	watching, stopWatching := context.WithCancel(context.WithoutCancel(parent))
	wait, err := r.job.Cluster.WatchOnce(watching, r.job.Snapshot, arrived)
	if err != nil {
		stopWatching()
		return nil, nil, fmt.Errorf("%w: %w", errWatchLost, err)
	}
	ctx, cancel := context.WithCancelCause(parent)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		cancel(errors.Join(errWatchLost, wait()))
	}()
	stop = func() { stopWatching(); <-ended }

	// A watch never says that it has delivered its backlog, so a list stands in for it.
	current, err := r.job.Cluster.RefreshImages(ctx, r.job.Snapshot)
	if err != nil {
		stop()
		if parent.Err() != nil {
			return nil, nil, context.Cause(parent)
		}
		return nil, nil, fmt.Errorf("%w: %w", errWatchLost, err)
	}
	for _, arrival := range arrivalsBetween(r.job.Snapshot, current) {
		arrived(arrival)
	}
	// On the largest clusters the list is slow, but then the snapshot lasts longer too.
	if now := time.Now(); now.Sub(started) > longestSuspension && now.After(r.staleAt) {
		cancel(errSuspended)
	}
	r.suspension = newSuspendDetector(cancel)
	return ctx, stop, nil
}

// arrivalsBetween returns the Images and the revisions that after has and before lacks.
func arrivalsBetween(before, after *model.Snapshot) []model.Arrival {
	return append(newImages(before, after), newRevisions(before, after)...)
}

func newImages(before, after *model.Snapshot) (arrivals []model.Arrival) {
	imageBefore := indexImages(before)
	for _, image := range after.Images {
		if known := imageBefore(image.Digest); known != nil && known.UID == image.UID {
			continue
		}
		digests := []model.Digest{image.Digest}
		for _, blob := range image.Blobs {
			digests = append(digests, after.Blobs.At(blob).Digest)
		}
		for _, child := range image.Children {
			digests = append(digests, child.Digest)
		}
		arrivals = append(arrivals, model.Arrival{Digests: digests})
	}
	return arrivals
}

func newRevisions(before, after *model.Snapshot) (arrivals []model.Arrival) {
	listed := map[model.Digest]bool{}
	for _, stream := range before.Streams {
		for digest := range listedBy(stream) {
			listed[digest] = true
		}
	}
	for _, stream := range after.Streams {
		for digest := range listedBy(stream) {
			if !listed[digest] {
				arrivals = append(arrivals, model.Arrival{Stream: stream.Name, Digests: []model.Digest{digest}})
			}
		}
	}
	return arrivals
}

func listedBy(stream model.Stream) iter.Seq[model.Digest] {
	return func(yield func(model.Digest) bool) {
		for _, tag := range stream.Tags {
			for _, revision := range tag.Revisions {
				if !yield(revision.Digest) {
					return
				}
			}
		}
	}
}

// indexImages returns what finds a snapshot's Image, or nil.
func indexImages(snapshot *model.Snapshot) func(model.Digest) *model.Image {
	digestAt := func(position int) model.Digest { return snapshot.Images[position].Digest }
	index := seq.NewIndex(len(snapshot.Images), digestAt)
	return func(digest model.Digest) *model.Image {
		if position := index.Find(digest, digestAt); position >= 0 {
			return &snapshot.Images[position]
		}
		return nil
	}
}
