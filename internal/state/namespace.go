// Package state keeps in the cluster what the runs of several machines must agree on.
package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

const (
	// DefaultNamespace is the name of the state namespace unless the user gives another.
	DefaultNamespace = "prune-review"
	// TrustLabel, with the value "true", marks a namespace as ours. Anyone may create
	// a project with a free name, but its admin cannot label the Namespace.
	TrustLabel = "prune-review/state"

	requesterAnnotation = "openshift.io/requester"
	namespacesPath      = "/api/v1/namespaces"
)

// Namespace is the state namespace. Call Check or Ensure before using anything in it.
// Every request is repeated after a transient failure.
type Namespace struct {
	API  kubeapi.Client
	Name string
	// BeforeWrite, if set, can refuse each write, as a run does whose lock has lapsed.
	BeforeWrite func(context.Context) error
	Retry       retry.Schedule
}

// In returns the state namespace of that name, or the default one.
func In(api kubeapi.Client, name string) Namespace {
	return Namespace{API: api, Name: cmp.Or(name, DefaultNamespace), Retry: retry.Default()}
}

// Trust says whether a state namespace may be used.
type Trust uint8

// The zero Trust trusts nothing.
const (
	Untrusted Trust = iota // it lacks the label, or cannot be read
	Absent
	Trusted
)

// Check changes nothing. With an error, the namespace is Untrusted.
func (n Namespace) Check(ctx context.Context) (Trust, error) {
	found, err := get[corev1.Namespace](ctx, n, namespacesPath+"/"+n.Name)
	switch {
	case errors.Is(err, model.ErrNotFound):
		return Absent, nil
	case err != nil:
		return Untrusted, fmt.Errorf("cannot read the state namespace %s: %w", n.Name, err)
	case found.Labels[TrustLabel] != "true":
		return Untrusted, nil
	}
	return Trusted, nil
}

// Usable returns the refusal that Ensure would give, and changes nothing.
func (n Namespace) Usable(ctx context.Context) error {
	trust, err := n.Check(ctx)
	if err == nil && trust == Untrusted {
		return n.refusal(ctx)
	}
	return err
}

// Ensure creates the namespace if it is absent, and refuses one that is not trusted.
func (n Namespace) Ensure(ctx context.Context) error {
	trust, err := n.Check(ctx)
	if err != nil || trust == Trusted {
		return err
	}
	if trust == Absent {
		err := create(ctx, n, namespacesPath, corev1.Namespace{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
			ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: map[string]string{TrustLabel: "true"}},
		})
		if err != nil && !errors.Is(err, model.ErrConflict) {
			return fmt.Errorf("cannot create the state namespace %s: %w\nhave an admin run: oc create namespace %[1]s && %[3]s", n.Name, err, n.labelCommand())
		}
	}
	// Someone else may have taken the name first.
	return n.Usable(ctx)
}

func (n Namespace) labelCommand() string {
	return fmt.Sprintf("oc label namespace %s %s=true", n.Name, TrustLabel)
}

// Distrust says why a namespace that exists is Untrusted.
func (n Namespace) Distrust() error {
	return fmt.Errorf("the namespace %s lacks the label %s=true, so it is not trusted", n.Name, TrustLabel)
}

// refusal never advises the label where that would trust what a stranger wrote.
func (n Namespace) refusal(ctx context.Context) error {
	problem := n.Distrust().Error()
	found, err := get[corev1.Namespace](ctx, n, namespacesPath+"/"+n.Name)
	if err != nil {
		return fmt.Errorf("%s: %w", problem, err)
	}
	if owner := found.Annotations[requesterAnnotation]; owner != "" {
		return fault.ForeignNamespace.Errorf("%s: it is a project of %s", problem, owner)
	}
	records, err := list[corev1.ConfigMap](ctx, n, n.configMapsPath(), recordLabel)
	switch {
	case err != nil:
		return fault.ForeignNamespace.Errorf("%s, and what it holds cannot be read: %w", problem, err)
	case len(records) > 0:
		return fault.ForeignNamespace.Errorf("%s: it already holds records, such as configmap/%s, and its owner is unknown", problem, records[0].Name)
	}
	return fmt.Errorf("%s\nif only admins can write there, run: %s", problem, n.labelCommand())
}
