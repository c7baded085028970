package session

import (
	"context"
	"fmt"

	"github.com/prune-review/prune-review/internal/snapshotcache"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// openCache gives the cache a scope of all that decides which users a snapshot has.
func (s *Session) openCache() *snapshotcache.Cache {
	live, ok := s.inventory.(Live)
	if !ok || live.Cache == "" {
		return nil
	}
	cluster, scan, inputs := live.Cluster(), s.options.Scan, s.options.Inputs
	scope := fmt.Sprintf("%q %q %t %q %t %q %q %q", cluster.Context, cluster.User,
		scan.WorkloadsOnly, scan.Skip, inputs.Helm, inputs.InUse, inputs.AlsoContexts, s.options.StateNamespace)
	return snapshotcache.New(live.Cache, cluster.Server, scope)
}

// Cached decides the last snapshot, for the screen to show until Load returns. It
// is nil if there is none. It sends no request, and must not be carried out.
func (s *Session) Cached(context.Context) *prune.Review {
	// The cache holds no measured sizes, and a saved plan is reviewed only as things are.
	if s.cache == nil || s.Measured() || s.options.Plan != nil {
		return nil
	}
	snapshot := s.cache.Last()
	if snapshot == nil {
		return nil
	}
	// Load reports a policy that cannot be read.
	review, _ := s.layers.Decide(snapshot, nil)
	return review
}

// save writes the cache in the background. The snapshot's fields may be replaced meanwhile.
func (s *Session) save(snapshot *model.Snapshot) {
	if s.cache != nil {
		saved := *snapshot
		s.saving.Go(func() { s.cache.Save(&saved) })
	}
}

// readInventory catches up from the cache if there is no previous snapshot.
func (s *Session) readInventory(ctx context.Context, previous *model.Snapshot, scan kube.Scan) (*model.Snapshot, error) {
	catchUp := func(known *model.Snapshot) (*model.Snapshot, error) { return s.inventory.Read(ctx, known, scan) }
	if previous != nil || s.cache == nil {
		return catchUp(previous)
	}
	return s.cache.Refresh(catchUp)
}
