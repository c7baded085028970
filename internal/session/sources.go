package session

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/inuse"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// sources is what a session reads besides its Inventory.
type sources struct {
	inUse *inuse.Reader
	// contexts follows Inputs.AlsoContexts.
	contexts []*kube.Client
	// removed tells which image a removed tag named. A run knows its own
	// removals, so the journals are read again only after it.
	removed     []model.RemovedRevision
	removedRead bool
	// pruner is the ImagePruner of the last snapshot.
	pruner *model.ScheduledPruner
	// trashUnread is why the last snapshot lacks the trash, and emptying is the part of it whose time is taken to be up.
	trashUnread error
	emptying    trash.Keys
	// last is the last snapshot, and files is inuse.Users.Sources for it.
	last  *model.Snapshot
	files map[string][]string
}

func openSources(options Options) (sources, error) {
	opened := sources{inUse: inuse.NewReader(options.Stdin)}
	for _, name := range options.Inputs.AlsoContexts {
		if name == "" {
			return sources{}, fault.EmptyContext.Errorf("the context is empty: name a context of the kubeconfig")
		}
		client, err := options.ConnectContext(name)
		if err != nil {
			return sources{}, contextFailure(name, err)
		}
		opened.contexts = append(opened.contexts, client)
	}
	return opened, nil
}

func contextFailure(name string, err error) error {
	return fault.OtherContext.Errorf("context %s: %w", name, err)
}

// read merges every source into one snapshot. The caller holds s.reading.
func (s *Session) read(ctx context.Context, previous *model.Snapshot, scan kube.Scan) (*model.Snapshot, error) {
	// The files come first: a mistake in one should not cost a long load.
	listed, err := s.sources.inUse.Read(s.options.Inputs.InUse)
	if err != nil {
		return nil, err
	}
	skipped, err := s.layers.SkipKinds()
	if err != nil {
		return nil, err
	}
	scan.Skip = slices.Concat(scan.Skip, skipped)
	snapshot, err := s.readInventory(ctx, previous, scan)
	if err != nil {
		return nil, err
	}
	snapshot.References = append(snapshot.References, listed.References...)
	snapshot.Removed = s.removedRevisions(snapshot.Cluster)
	s.addState(ctx, snapshot)
	s.sources.pruner = snapshot.Pruner
	if err := s.addContexts(ctx, snapshot, scan); err != nil {
		return nil, err
	}
	if err := s.complete(ctx, snapshot, scan.Progress); err != nil {
		return nil, err
	}
	s.disregardHolds(ctx, snapshot, listed)
	s.sources.last = snapshot
	// These warnings cost a second index of the registry, so catch-ups go without.
	if previous == nil {
		snapshot.Warnings = append(snapshot.Warnings, listed.Warnings(snapshot)...)
	}
	return snapshot, nil
}

func (s *Session) addContexts(ctx context.Context, snapshot *model.Snapshot, scan kube.Scan) error {
	scan.UsersOnly = true
	for i, name := range s.options.Inputs.AlsoContexts {
		users, err := s.sources.contexts[i].Load(ctx, scan)
		if err != nil {
			return contextFailure(name, err)
		}
		snapshot.References = append(snapshot.References, users.References...)
		snapshot.Mirrors = append(snapshot.Mirrors, users.Mirrors...)
		snapshot.Kinds = append(snapshot.Kinds, users.Kinds...)
		for _, warning := range users.Warnings {
			snapshot.Warnings = append(snapshot.Warnings, "context "+name+": "+warning)
		}
	}
	return nil
}

func (s *Session) removedRevisions(cluster model.Cluster) []model.RemovedRevision {
	if !s.sources.removedRead {
		var planned []model.RemovedRevision // an earlier run may have untagged them
		if s.options.Plan != nil {
			planned = s.options.Plan.removed
		}
		s.sources.removed = slices.Concat(planned, journal.RemovedRevisions(journal.Paths(s.options.Journal), cluster))
		s.sources.removedRead = true
	}
	return s.sources.removed
}
