// Package operator pauses and restarts the integrated registry in ways that
// the registry's operator leaves standing. That operator undoes every edit of
// its Deployment, so only its Config and the pods themselves are touched.
package operator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// Namespace holds the registry's Deployment and pods.
const Namespace = "openshift-image-registry"

const (
	firstPoll   = 10 * time.Millisecond
	longestPoll = 2 * time.Second
)

// Registry is the integrated registry of one cluster.
type Registry struct {
	api kubeapi.Client
	// Patience bounds each wait for pods to come or go.
	Patience time.Duration
}

// New sends no request.
func New(api kubeapi.Client) *Registry { return &Registry{api: api, Patience: 10 * time.Minute} }

func get[T any](ctx context.Context, r *Registry, path string) (object T, err error) {
	err = retry.Default().Do(ctx, func() error {
		object, err = kubeapi.Get[T](ctx, r.api, path)
		return err
	})
	return object, err
}

// waitUntil polls until done, through transient failures.
func (r *Registry) waitUntil(ctx context.Context, goal string, done func() (bool, error)) error {
	deadline := time.Now().Add(r.Patience)
	for pause := firstPoll; ; pause = min(pause*3/2, longestPoll) {
		ok, err := done()
		if _, transient := errors.AsType[*model.TransientError](err); ok || err != nil && !transient {
			return err
		}
		if time.Now().After(deadline) {
			return errors.Join(fmt.Errorf("waited %s in vain until %s: see `oc get pods -n %s`", r.Patience, goal, Namespace), err)
		}
		if err := retry.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}
