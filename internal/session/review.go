package session

import (
	"context"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Load reads everything and decides. It may call progress from many goroutines.
func (s *Session) Load(ctx context.Context, progress func(model.KindStatus)) (*prune.Review, error) {
	defer s.saving.Wait()
	snapshot, err := s.loadSnapshot(ctx, progress)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.loaded = snapshot.Cluster
	s.mu.Unlock()
	snapshot.Warnings = append(snapshot.Warnings, s.layers.Warnings(snapshot)...)
	if s.options.Plan == nil {
		review, err := s.layers.Decide(snapshot, nil)
		s.advise(ctx, review)
		return review, err
	}
	review, err := s.layers.Decide(snapshot, s.options.Plan.approval)
	if err == nil {
		snapshot.Warnings = append(snapshot.Warnings, shortfallWarnings(review)...)
	}
	return review, err
}

// Reload brings a snapshot up to date, and does not decide.
func (s *Session) Reload(ctx context.Context, previous *model.Snapshot, progress func(model.KindStatus)) (*model.Snapshot, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	return s.read(ctx, previous, s.scan(progress))
}

// Redecide applies the policy files as they are now. It leaves its argument unchanged.
func (s *Session) Redecide(review *prune.Review) (*prune.Review, error) {
	return s.layers.Redecide(review)
}

// Pin saves a pin for the cluster that was loaded, and returns the file that holds it.
func (s *Session) Pin(pin model.Pin) (string, error) {
	return s.layers.AddPin(s.loadedCluster(), pin)
}

// Unpin takes a pin out of its file, and returns that file.
func (s *Session) Unpin(pin model.Pin) (string, error) {
	return s.layers.RemovePin(s.loadedCluster(), pin)
}

func (s *Session) loadedCluster() model.Cluster {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loaded
}

// WithInputs records in a plan what applying it must read again.
func (s *Session) WithInputs(plan model.Plan) model.Plan {
	plan.Inputs = s.options.Inputs
	plan.Inputs.Policy = s.layers.Name()
	return plan
}
