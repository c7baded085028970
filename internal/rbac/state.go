package rbac

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/state"
)

// StateDuties says what a role does in the state namespace, beyond what every
// run does there: recording itself, and emptying or restoring the trash.
type StateDuties struct{ Trash, Protect bool }

func (d StateDuties) rules() []rbacv1.PolicyRule {
	rule := func(group, resource string, mayCreate bool, verbs ...string) rbacv1.PolicyRule {
		if mayCreate {
			verbs = append(verbs, "create")
		}
		return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
	}
	// The ClusterRole covers the reading of streams and replica sets, and the status of streams.
	return []rbacv1.PolicyRule{
		rule("", "configmaps", true, "get", "list", "update", "delete"),
		rule("apps", "replicasets", d.Trash || d.Protect, "get", "update", "delete"),
		rule("image.openshift.io", "imagestreams", d.Trash, "delete"),
	}
}

// trustRule lets a run see whether the state namespace has the label.
func trustRule(namespace string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"namespaces"}, ResourceNames: []string{namespace}, Verbs: []string{"get"}}
}

// CheckLabelling refuses to print the trusted label for a namespace that may be
// a stranger's, since applying it would trust whatever they have put there.
func CheckLabelling(ctx context.Context, namespace state.Namespace) error {
	if _, err := namespace.Check(ctx); err != nil {
		return err
	}
	if err := namespace.Usable(ctx); errors.Is(err, fault.ForeignNamespace) {
		return err
	}
	return nil
}

// labelledNamespace is the state namespace, for a Role that needs it to exist.
func labelledNamespace(name string) *corev1.Namespace {
	return &corev1.Namespace{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{state.TrustLabel: "true"}},
	}
}
