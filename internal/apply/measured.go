package apply

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

// deleteMeasured takes the storage's word and not the registry's, which on S3
// confirms a delete even when its own listing failed and the blob stayed.
func (r *run) deleteMeasured(ctx context.Context, blobs []model.Blob) error {
	before, err := storage.Sizes(ctx, r.job.Storage, seq.MapSlice(blobs, func(b model.Blob) model.Digest { return b.Digest }))
	if err != nil {
		return errors.Join(context.Cause(ctx), err)
	}
	var mu sync.Mutex
	var accepted []model.Digest
	err = r.sendBlobDeletes(ctx, blobs, func(blob model.Blob) {
		mu.Lock()
		defer mu.Unlock()
		accepted = append(accepted, blob.Digest)
	})
	// An interrupted run reports what it has deleted too.
	if unverified := r.verifyDeleted(context.WithoutCancel(ctx), accepted, before); unverified != nil {
		return unverified // and not err, which may allow another round
	}
	return err
}

func (r *run) verifyDeleted(ctx context.Context, accepted []model.Digest, before map[model.Digest]int64) error {
	after, err := storage.Sizes(ctx, r.job.Storage, accepted)
	if err != nil {
		// They count, with no bytes, so that the registry's restart is not forgotten.
		for _, digest := range accepted {
			r.reporter.report(model.Event{Step: model.StepBlobs, Kind: model.Deleted, Digest: digest, Count: 1})
		}
		return fmt.Errorf("cannot tell whether the deleted blobs are gone: %w\nrun again to finish", err)
	}
	stayed, freed := 0, 0
	for _, digest := range accepted {
		if _, stays := after[digest]; !stays {
			r.blobDeleted(model.Blob{Digest: digest, Size: before[digest]})
			freed += int(min(1, before[digest]))
		} else if !r.guard.goneOrSpared(digest) { // else a push has uploaded it again
			r.reporter.fail(model.StepBlobs, "blob "+digest.Short(), fmt.Errorf("the registry confirmed the deletion of blob %s, but it is still stored", digest))
			stayed++
		}
	}
	if stayed >= minStayedToStop && freed == 0 {
		return fmt.Errorf("the registry's deletions change nothing in the storage %s\n"+
			"if that is a copy or a cached mount, the blobs are gone all the same: restart the registry, and name its live storage", r.job.Storage)
	}
	return nil
}

// minStayedToStop tells a storage that is not the live one from a few failed deletes.
const minStayedToStop = 3
