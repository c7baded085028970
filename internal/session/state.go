package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/state"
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

// addState reads the state namespace. That never fails: unread, its streams are
// locked and its holds count as workloads, which keeps more.
func (s *Session) addState(ctx context.Context, snapshot *model.Snapshot) {
	name := cmp.Or(s.options.StateNamespace, state.DefaultNamespace)
	snapshot.State = model.StateNamespace{Namespace: name}
	namespace, ok := s.State()
	if !ok {
		return
	}
	trust, err := namespace.Check(ctx)
	snapshot.State.Trusted = trust == state.Trusted
	if err != nil && slices.ContainsFunc(snapshot.Streams, func(s model.Stream) bool { return s.Name.Namespace == name }) {
		snapshot.Warnings = append(snapshot.Warnings, err.Error()+"; all that it holds stays")
	}
}
