package session

import (
	"context"
	"errors"
	"time"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// trashKeeper is an Executor that has a trash.
type trashKeeper interface {
	RestoreTrash(ctx context.Context, request apply.TrashRestoration, emit func(model.Event)) (model.Result, error)
}

var errNoTrash = errors.New("only a cluster's integrated registry has a trash")

// HasTrash reports whether the session can move to a trash, and restore from it.
func (s *Session) HasTrash() bool {
	_, ok := s.executor.(trashKeeper)
	return ok
}

// refuseTrash keeps an Executor with no trash from deleting what was meant to wait there.
func (s *Session) refuseTrash(policy model.Policy) error {
	if policy.Trash > 0 && !s.Offline() && !s.HasTrash() {
		return errors.Join(errNoTrash, errors.New(`take "trash" out of the policy to delete at once`))
	}
	return nil
}

// RequireTrash fails unless the last load has seen the whole trash.
func (s *Session) RequireTrash() error {
	s.reading.Lock()
	defer s.reading.Unlock()
	if !s.HasTrash() {
		return errNoTrash
	}
	return s.sources.trashUnread
}

// RestoreTrash puts revisions back in their streams.
func (s *Session) RestoreTrash(ctx context.Context, request apply.TrashRestoration, emit func(model.Event)) (model.Result, error) {
	keeper, ok := s.executor.(trashKeeper)
	if !ok {
		return model.Result{}, errNoTrash
	}
	return keeper.RestoreTrash(ctx, request, emit)
}

// LoadToEmpty returns a review that deletes the images of what the refs name in the
// trash, and nothing else. From now on the session takes their time to be up.
func (s *Session) LoadToEmpty(ctx context.Context, refs trash.Refs, progress func(model.KindStatus)) (*prune.Review, []model.Trashed, error) {
	loaded, err := s.Load(ctx, progress)
	if err != nil {
		return nil, nil, err
	}
	if err := s.RequireTrash(); err != nil {
		return nil, nil, err
	}
	selected, err := refs.Select(loaded.Trash())
	if err != nil {
		return nil, nil, err
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	s.sources.emptying = trash.KeysOf(selected)
	snapshot, policy := *loaded.Snapshot(), loaded.Policy()
	expireNow(&snapshot, s.sources.emptying)
	policy.Trash = 0
	review := onlyExpired(prune.New(&snapshot, policy), s.sources.emptying)
	return review, s.sources.emptying.Select(review.Trash()), nil
}

func expireNow(snapshot *model.Snapshot, keys trash.Keys) {
	if len(keys) == 0 {
		return
	}
	shards := make([]model.TrashShard, len(snapshot.State.Trash))
	for i, shard := range snapshot.State.Trash {
		shards[i].Name = shard.Name
		for _, entry := range shard.Entries {
			if keys.Has(entry) && !entry.ExpiredAt(snapshot.Taken) {
				entry.Until = snapshot.Taken.Add(-time.Second)
			}
			shards[i].Entries = append(shards[i].Entries, entry)
		}
	}
	snapshot.State.Trash = shards
}

// onlyExpired cuts a review down to the images of some entries of the trash, with their platforms.
func onlyExpired(review *prune.Review, keys trash.Keys) *prune.Review {
	wanted := map[model.Digest]bool{}
	for _, item := range keys.Select(review.Trash()) {
		if item.Status == model.TrashExpired {
			for _, digest := range review.Needs(item.Digest) {
				wanted[digest] = true
			}
		}
	}
	whole := review.Plan()
	part := model.Plan{Taken: whole.Taken, Images: func(yield func(model.PlanImage) bool) {
		for image := range whole.Images {
			if wanted[image.Digest] && !yield(image) {
				return
			}
		}
	}}
	return prune.Approve(part).Narrow(review.Snapshot(), review.Policy())
}
