package session

import (
	"cmp"
	"context"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
)

// stateKeeper is an Inventory whose cluster may have a state namespace.
type stateKeeper interface{ StateAPI() kubeapi.Client }

// StateAPI returns the client for the state namespace.
func (l Live) StateAPI() kubeapi.Client { return l.Client }

// State returns the state namespace, unchecked. An Inventory such as a file has none.
func (s *Session) State() (namespace state.Namespace, ok bool) {
	keeper, ok := s.inventory.(stateKeeper)
	if !ok {
		return namespace, false
	}
	return state.In(keeper.StateAPI(), s.options.StateNamespace), true
}

// addState reads the state namespace, and the trash in it.
func (s *Session) addState(ctx context.Context, snapshot *model.Snapshot) {
	namespace, ok := s.State()
	if !ok {
		snapshot.State = model.StateNamespace{Namespace: cmp.Or(s.options.StateNamespace, state.DefaultNamespace)}
		return
	}
	s.sources.trashUnread = trash.Store{Namespace: namespace}.Read(ctx, snapshot)
	expireNow(snapshot, s.sources.emptying)
}
