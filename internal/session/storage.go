package session

import (
	"context"
	"time"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Storage says how to read the registry's storage.
type Storage struct {
	// Open finds it. It is called after Options.Connect, and is nil if there is no way to.
	Open func(context.Context) (storage.Source, error)
	// Measure makes Load list it, so that reviews and runs count the bytes that are stored.
	Measure bool
	// OrphanAge is the age from which an orphan may go.
	OrphanAge time.Duration
}

// Measured reports whether the session's sizes are read from the storage, and not from the Images.
func (s *Session) Measured() bool { return s.options.Storage.Measure }

// HasStorage reports whether the storage can be compared with all the Images of a live cluster.
func (s *Session) HasStorage() bool {
	_, integrated := s.executor.(OrphanExecutor)
	return integrated && s.options.Storage.Open != nil
}

// loadSnapshot reads everything anew.
func (s *Session) loadSnapshot(ctx context.Context, progress func(model.KindStatus)) (*model.Snapshot, error) {
	if !s.Measured() {
		snapshot, err := s.Reload(ctx, nil, progress)
		if err == nil {
			s.save(snapshot)
		}
		return snapshot, err
	}
	listing, snapshot, err := s.readWithStorage(ctx, nil, progress)
	if err != nil {
		return nil, err
	}
	s.save(snapshot) // with the sizes that the Images give
	snapshot.Blobs = listing.Measure(&snapshot.Blobs)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.measured = measurement{listing: listing, snapshot: snapshot}
	return snapshot, nil
}

// measurement is the listing that Load made, and the snapshot that it was matched with.
type measurement struct {
	listing  *storage.Listing
	snapshot *model.Snapshot
}

func (s *Session) readWithStorage(ctx context.Context, previous *model.Snapshot, progress func(model.KindStatus)) (*storage.Listing, *model.Snapshot, error) {
	if progress == nil {
		progress = func(model.KindStatus) {}
	}
	source, err := s.options.Storage.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	listing, err := storage.List(ctx, source, progress)
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := s.Reload(ctx, previous, progress)
	if err != nil {
		return nil, nil, err
	}
	return listing, snapshot, listing.Match(ctx, snapshot)
}

// CompareLoaded compares the listing that Load made. It returns nil if there is
// none, or if the review is of a later snapshot.
func (s *Session) CompareLoaded(review *prune.Review) *storage.Comparison {
	s.mu.Lock()
	loaded := s.measured
	s.mu.Unlock()
	if loaded.snapshot != review.Snapshot() {
		return nil
	}
	return storage.Compare(loaded.listing, review, s.options.Storage.OrphanAge)
}

// CompareStorage lists the storage, catches up from the review's snapshot, and compares the two.
func (s *Session) CompareStorage(ctx context.Context, review *prune.Review, progress func(model.KindStatus)) (*storage.Comparison, error) {
	listing, snapshot, err := s.readWithStorage(ctx, review.Snapshot(), progress)
	if err != nil {
		return nil, err
	}
	return storage.Compare(listing, prune.New(snapshot, review.Policy()), s.options.Storage.OrphanAge), nil
}

// measuredSource is nil unless Load has listed the storage.
func (s *Session) measuredSource() storage.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.measured.listing == nil {
		return nil
	}
	return s.measured.listing.Source
}
