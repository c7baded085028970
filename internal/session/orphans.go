package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// OrphanExecutor is an Executor that can also delete blobs which no Image records.
type OrphanExecutor interface {
	DeleteOrphans(ctx context.Context, job OrphanJob) (model.Result, error)
}

// OrphanJob is some of a comparison's orphans, which have passed the session's gates.
type OrphanJob struct {
	Comparison *storage.Comparison
	Blobs      []model.Blob
	Journal    string
	Emit       func(model.Event)
}

// DeleteOrphans deletes the comparison's old orphans, except those that the user keeps.
func (s *Session) DeleteOrphans(ctx context.Context, choice storage.Choice, emit func(model.Event)) (model.Result, error) {
	executor, ok := s.executor.(OrphanExecutor)
	if !ok {
		return model.Result{}, errors.New("orphans can be deleted only from the integrated registry of a live cluster")
	}
	job := OrphanJob{Comparison: choice.Comparison, Journal: s.options.Journal, Emit: emit}
	refusal := errors.Join(s.OrphanObstacles(choice)...)
	if refusal == nil {
		job.Blobs = choice.Blobs()
	}
	// Even a run that deletes nothing ends the pause of one that was killed.
	if len(job.Blobs) == 0 && len(s.Pending(ctx)) == 0 {
		return model.Result{}, refusal
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	result, err := executor.DeleteOrphans(ctx, job)
	return result, errors.Join(refusal, err)
}

// OrphanObstacles returns what stops the chosen orphans from being deleted.
func (s *Session) OrphanObstacles(choice storage.Choice) []error {
	c, blobs := choice.Comparison, choice.Blobs()
	if len(blobs) == 0 {
		return nil
	}
	found := []error{s.options.Limit.refuseOrphans(c, storage.Bytes(blobs)), requireRecordedLayers(c.Snapshot)}
	return slices.DeleteFunc(found, func(err error) bool { return err == nil })
}

// refuseOrphans takes a share as one of the stored bytes.
func (l Limit) refuseOrphans(c *storage.Comparison, deleted int64) error {
	allowed := l.bytes
	if strings.HasSuffix(l.written, "%") {
		allowed = int64(l.percent / 100 * float64(c.StoredBytes))
	}
	switch {
	case 2*c.OrphanBytes > c.StoredBytes && c.OrphanBytes > allowed:
		enough := fmt.Sprintf("%d%%", min(100, 1+int(100*float64(c.OrphanBytes)/float64(c.StoredBytes))))
		return fault.MostlyOrphans.About(enough, fmt.Errorf("no orphan may be deleted, because they are over half of the storage: %s of %s\n"+
			"that happens when another cluster shares the storage, or after etcd was restored, and then they are needed", text.Size(c.OrphanBytes), text.Size(c.StoredBytes)))
	case l.written != "" && deleted > allowed:
		return fault.OrphansOverLimit.Errorf("the orphans to delete are %s of %s, which is over the limit of %s", text.Size(deleted), text.Size(c.StoredBytes), l.written)
	}
	return nil
}

// requireRecordedLayers refuses a pushed Image that records no content: its layers would pass for orphans.
func requireRecordedLayers(snapshot *model.Snapshot) error {
	for _, image := range snapshot.Images {
		if image.Managed && len(image.Blobs) == 0 && len(image.Children) == 0 {
			return fmt.Errorf("no orphan may be deleted, because the Image %s records no layer and no platform, so any of them may be its own\n"+
				"if it is not needed, delete it with `prune-review images`", image.Digest)
		}
	}
	return nil
}
