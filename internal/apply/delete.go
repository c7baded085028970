package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

func (r *run) deleteBlobs(ctx context.Context, batch []model.ImageWork) error {
	var blobs []model.Blob
	for _, image := range batch {
		blobs = append(blobs, image.Blobs...)
	}
	if r.job.Storage != nil {
		return r.deleteMeasured(ctx, blobs)
	}
	return r.sendBlobDeletes(ctx, blobs, r.blobDeleted)
}

// sendBlobDeletes calls accepted, from many goroutines, for each delete that the registry confirms.
func (r *run) sendBlobDeletes(ctx context.Context, blobs []model.Blob, accepted func(model.Blob)) error {
	err := pool.Each(ctx, r.pool, slices.Values(blobs), func(blob model.Blob) error { return r.deleteBlob(ctx, blob, accepted) })
	return errors.Join(err, r.job.Journal.Err())
}

func (r *run) blobDeleted(blob model.Blob) {
	r.guard.confirmDeleted(blob.Digest)
	r.reporter.report(model.Event{Step: model.StepBlobs, Kind: model.Deleted, Digest: blob.Digest, Count: 1, Bytes: blob.Size})
}

func (r *run) deleteBlob(ctx context.Context, blob model.Blob, accepted func(model.Blob)) error {
	if r.guard.goneOrSpared(blob.Digest) {
		return nil
	}
	if err := r.job.Journal.Commit(journal.Record{Step: journal.StepBlob, Digest: blob.Digest}); err != nil {
		return nil // sendBlobDeletes returns the journal's error
	}
	err := r.sendDelete(ctx, func(ctx context.Context) error {
		if !r.guard.beginBlobDelete(blob.Digest) {
			return nil
		}
		if err := r.job.Registry.DeleteBlob(ctx, blob.Digest); err != nil {
			return err
		}
		accepted(blob)
		return nil
	})
	if err != nil && ctx.Err() == nil {
		r.reporter.fail(model.StepBlobs, "blob "+blob.Digest.Short(), fmt.Errorf("error deleting blob %s from the registry: %w", blob.Digest, err))
	}
	return err
}

func (r *run) deleteImages(ctx context.Context, batch []model.ImageWork) error {
	return pool.Each(ctx, r.pool, slices.Values(batch), func(image model.ImageWork) error { return r.deleteImage(ctx, image) })
}

func (r *run) deleteImage(ctx context.Context, image model.ImageWork) error {
	if slices.ContainsFunc(image.Blobs, func(blob model.Blob) bool { return !r.guard.goneOrSpared(blob.Digest) }) {
		return nil // it stays, so that the next run finds what is left
	}
	subject := "image " + image.Digest.Short()
	r.job.Journal.Append(journal.Record{Step: journal.StepImage, Digest: image.Digest})
	if err := r.job.Journal.Err(); err != nil {
		return err
	}
	spared := false
	err := r.sendDelete(ctx, func(ctx context.Context) error {
		spared = !r.guard.beginImageDelete(image.Digest)
		if spared {
			return nil
		}
		return r.job.Cluster.DeleteImage(ctx, image.Digest, image.UID)
	})
	switch {
	case spared, errors.Is(err, model.ErrConflict):
		reason := model.Reason{Rule: model.RuleChanged, Detail: "it was pushed or tagged again during the run"}
		r.reporter.spare(model.StepImages, []model.Event{{Kind: model.Spared, Subject: subject, Digest: image.Digest, Reason: reason}})
	case err == nil, errors.Is(err, model.ErrNotFound):
		r.reporter.report(model.Event{Step: model.StepImages, Kind: model.Deleted, Digest: image.Digest, Count: 1})
	case ctx.Err() == nil:
		r.reporter.fail(model.StepImages, subject, fmt.Errorf("error deleting image %s from server: %w", image.Digest, err))
		return err
	}
	return nil
}

// sendDelete starts an attempt only while the round's watch can be trusted.
func (r *run) sendDelete(round context.Context, send func(context.Context) error) error {
	return r.pool.Request(round, func(ctx context.Context) error {
		r.suspension.check()
		if err := context.Cause(round); err != nil {
			return err
		}
		started := time.Now()
		err := send(ctx)
		r.guard.recordLatency(time.Since(started))
		return err
	})
}
