package rbac

import (
	"context"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/kube"
)

// Duties is all that a role is for.
type Duties struct {
	Cluster        kube.Duties
	State          StateDuties
	StateNamespace string
}

// Role is the least that some Duties need.
type Role struct {
	kube.Role
	StateNamespace string
	// State is nil where there is no state namespace, and the duties need none.
	State *StateDuties
	// CreatesNamespace is set when the manifests must begin with the state namespace.
	CreatesNamespace bool
}

// RoleIn returns the role for a state namespace that the caller provides.
func RoleIn(ctx context.Context, client *kube.Client, duties Duties) (Role, error) {
	if duties.State.Trash {
		// Restoring puts spec entries back, and checks that the blobs are there.
		duties.Cluster.RemoveSpecTags, duties.Cluster.ReadLayers = true, true
	}
	role, err := client.Role(ctx, duties.Cluster)
	role.Cluster = append(role.Cluster, trustRule(duties.StateNamespace))
	return Role{Role: role, StateNamespace: duties.StateNamespace, State: &duties.State}, err
}

// RoleFor returns a role that can be applied to the cluster as it is now.
func RoleFor(ctx context.Context, client *kube.Client, duties Duties) (Role, error) {
	role, err := RoleIn(ctx, client, duties)
	if err != nil {
		return Role{}, err
	}
	namespace := state.In(client, duties.StateNamespace)
	switch trust, _ := namespace.Check(ctx); {
	case trust == state.Trusted:
		return role, nil
	case duties.State == StateDuties{}:
		role.State = nil
		return role, nil
	}
	role.CreatesNamespace = true
	return role, CheckLabelling(ctx, namespace)
}
