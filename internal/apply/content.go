package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// blindRounds is how many rounds in a row may lose the watch before the run stops.
const blindRounds = 3

var errBlind = errors.New("cannot watch images and streams, so a new push would not be seen")

// deleteContent deletes blobs and images in rounds. Each round starts from a
// fresh snapshot, and lasts until that is stale or the watch on it is lost.
func (r *run) deleteContent(ctx context.Context, review *prune.Review) error {
	work := review.Work()
	counts := work.Counts()
	r.report(model.Event{Step: model.StepBlobs, Kind: model.Started, Count: counts.Blobs, Bytes: counts.Bytes})
	r.report(model.Event{Step: model.StepImages, Kind: model.Started, Count: counts.Images})
	tried := map[model.Digest]bool{}
	for images, blind := work.Images, 0; len(images) > 0; {
		done, err := r.round(ctx, review, images)
		if blind++; err == nil || done > 0 {
			blind = 0
		}
		if err != nil && (!errors.Is(err, errBlind) || blind >= blindRounds) {
			return err
		}
		if done == len(images) {
			break
		}
		for _, image := range images[:done] {
			tried[image.Digest] = true
		}
		if review, err = r.settle(ctx, true); err != nil {
			return err
		}
		images = slices.DeleteFunc(review.Work().Images, func(image model.ImageWork) bool { return tried[image.Digest] })
	}
	r.report(model.Event{Step: model.StepBlobs, Kind: model.Ended})
	r.report(model.Event{Step: model.StepImages, Kind: model.Ended})
	return nil
}

// round works through the images in batches, and returns how far it got.
func (r *run) round(ctx context.Context, review *prune.Review, images []model.ImageWork) (done int, err error) {
	ctx, stop, err := r.watch(ctx, review)
	if err != nil {
		return 0, err
	}
	defer stop()
	for batch := range slices.Chunk(images, r.Batch) {
		if err := r.deleteBlobs(ctx, batch); err != nil {
			return done, err
		}
		// The Image goes last: it is the only record of which blobs are left.
		if err := each(ctx, r.pool, slices.Values(batch), func(image model.ImageWork) error { return r.deleteImage(ctx, image) }); err != nil {
			return done, err
		}
		if done += len(batch); time.Now().After(r.staleAt) {
			break
		}
	}
	return done, nil
}

// watch saves whatever arrives from now on. Its context ends if the watch does.
func (r *run) watch(parent context.Context, review *prune.Review) (ctx context.Context, stop func(), err error) {
	r.guard.reset()
	// The watch outlives an interrupt, for the sake of the requests in flight.
	watching, stopWatching := context.WithCancel(context.WithoutCancel(parent))
	wait, err := r.Cluster.Watch(watching, r.Snapshot, func(arrival model.Arrival) { r.save(review, arrival) })
	if err != nil {
		stopWatching()
		return nil, nil, fmt.Errorf("%w: %w", errBlind, err)
	}
	ctx, cancel := context.WithCancelCause(parent)
	r.vigil = newVigil(cancel)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		cancel(errors.Join(errBlind, wait()))
	}()
	select {
	case <-time.After(r.WatchLag):
	case <-ctx.Done():
	}
	return ctx, func() { stopWatching(); <-ended }, nil
}

func (r *run) save(review *prune.Review, arrival model.Arrival) {
	for _, digest := range arrival.Digests {
		if r.guard.saved(digest) && review.Image(digest) == nil {
			continue
		}
		if late := r.guard.save(review.Needs(digest)); !late.IsZero() {
			subject := "stream " + arrival.Stream.String()
			if arrival.Stream == (model.StreamName{}) {
				subject = "image " + arrival.Digests[0].Short()
			}
			r.warn(model.StepBlobs, fmt.Errorf("%s came to need the blob %s after it was deleted: check that it can be pulled, or push it again", subject, late.Short()))
		}
	}
}

func (r *run) deleteBlobs(ctx context.Context, batch []model.ImageWork) error {
	var blobs []model.Blob
	for _, image := range batch {
		blobs = append(blobs, image.Blobs...)
	}
	return errors.Join(each(ctx, r.pool, slices.Values(blobs), func(blob model.Blob) error {
		if r.guard.dealtWith(blob.Digest) || r.Journal.commit(record{Step: stepBlob, Digest: blob.Digest}) != nil {
			return nil
		}
		err := r.pool.request(ctx, func(ctx context.Context) error {
			if err := r.vigil.check(); err != nil || !r.guard.claim(blob.Digest) {
				return err
			}
			if err := r.Registry.DeleteBlob(ctx, blob.Digest); err != nil {
				return err
			}
			r.guard.confirm(blob.Digest)
			r.report(model.Event{Step: model.StepBlobs, Kind: model.Deleted, Digest: blob.Digest, Count: 1, Bytes: blob.Size})
			return nil
		})
		if err != nil && ctx.Err() == nil {
			r.fail(model.StepBlobs, "blob "+blob.Digest.Short(), fmt.Errorf("error deleting blob %s from the registry: %w", blob.Digest, err))
		}
		return err
	}), r.Journal.Err())
}

func (r *run) deleteImage(ctx context.Context, image model.ImageWork) error {
	if slices.ContainsFunc(image.Blobs, func(blob model.Blob) bool { return !r.guard.dealtWith(blob.Digest) }) {
		return nil // it stays, so that the next run finds what is left
	}
	subject := "image " + image.Digest.Short()
	r.Journal.note(record{Step: stepImage, Digest: image.Digest})
	if err := r.Journal.Err(); err != nil {
		return err
	}
	saved := false
	err := r.pool.request(ctx, func(ctx context.Context) error {
		if err := r.vigil.check(); err != nil {
			return err
		}
		if saved = r.guard.saved(image.Digest); saved {
			return nil
		}
		return r.Cluster.DeleteImage(ctx, image.Digest, image.UID)
	})
	switch {
	case saved, errors.Is(err, model.ErrConflict):
		reason := model.Reason{Rule: model.RuleChanged, Detail: "it was pushed or tagged again during the run"}
		r.spare(model.StepImages, []model.Event{{Kind: model.Spared, Subject: subject, Digest: image.Digest, Reason: reason}})
	case err == nil, errors.Is(err, model.ErrNotFound):
		r.report(model.Event{Step: model.StepImages, Kind: model.Deleted, Digest: image.Digest, Count: 1})
	case ctx.Err() == nil:
		r.fail(model.StepImages, subject, fmt.Errorf("error deleting image %s from server: %w", image.Digest, err))
		return err
	}
	return nil
}
