package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// maxLostWatches is how many rounds in a row may lose the watch and delete
// nothing, before the run stops.
const maxLostWatches = 3

// lostWatches counts those rounds.
type lostWatches int

// stopsRun is told how each round ended, and whether it deleted anything.
func (n *lostWatches) stopsRun(err error, deleted bool) bool {
	if err == nil || deleted {
		*n = 0
	} else {
		*n++
	}
	return err != nil && (!errors.Is(err, errWatchLost) || *n >= maxLostWatches)
}

// deleteContent deletes blobs and images. However that ends, it then looks for
// pushes that came too late to be spared.
func (r *run) deleteContent(ctx context.Context, review *prune.Review) error {
	work := review.Work()
	counts := work.Counts()
	r.reporter.report(model.Event{Step: model.StepBlobs, Kind: model.Started, Count: counts.Blobs, Bytes: counts.Bytes})
	r.reporter.report(model.Event{Step: model.StepImages, Kind: model.Started, Count: counts.Images})
	err := r.deleteInRounds(ctx, review, work.Images)
	err = errors.Join(err, r.checkPushes(context.WithoutCancel(ctx)))
	if err != nil {
		return err
	}
	r.reporter.report(model.Event{Step: model.StepBlobs, Kind: model.Ended})
	r.reporter.report(model.Event{Step: model.StepImages, Kind: model.Ended})
	return nil
}

// deleteInRounds starts each round from a fresh snapshot. A round lasts until
// that is stale or the watch on it is lost.
func (r *run) deleteInRounds(ctx context.Context, review *prune.Review, images []model.ImageWork) error {
	tried := map[model.Digest]bool{}
	var lost lostWatches
	for len(images) > 0 {
		before := r.reporter.result.Counts
		done, err := r.round(ctx, review, images)
		if lost.stopsRun(err, r.reporter.result.Counts != before) {
			return err
		}
		if done == len(images) {
			break
		}
		for _, image := range images[:done] {
			tried[image.Digest] = true
		}
		review, err = r.recheck(ctx, true)
		if err != nil {
			return err
		}
		images = slices.DeleteFunc(review.Work().Images, func(image model.ImageWork) bool { return tried[image.Digest] })
	}
	return nil
}

// round works through the images in batches, and returns how far it got.
func (r *run) round(ctx context.Context, review *prune.Review, images []model.ImageWork) (done int, err error) {
	if err := r.markDeleting(ctx, images); err != nil {
		return 0, err
	}
	r.guard.startRound(images)
	ctx, stop, err := r.watch(ctx, review)
	if err != nil {
		return 0, err
	}
	defer stop()
	for batch := range slices.Chunk(images, r.job.Batch) {
		if err := r.deleteBlobs(ctx, batch); err != nil {
			return done, err
		}
		// The Image goes last: it is the only record of which blobs are left.
		if err := r.deleteImages(ctx, batch); err != nil {
			return done, err
		}
		done += len(batch)
		if time.Now().After(r.staleAt) {
			break
		}
	}
	return done, nil
}
