package operator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/model"
)

var errEmptyDir = errors.New("its storage is an emptyDir, so replacing a pod would erase the images in it")

// Replicas is the registry's pods at one moment.
type Replicas struct{ pods []corev1.Pod }

// Replicas lists the pods that may remember a blob which has just been deleted.
func (r *Registry) Replicas(ctx context.Context) (Replicas, error) {
	pods, err := r.pods(ctx)
	// Those that are not ready go first, since that takes nothing out of service.
	ready := slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return !isReady(pod) })
	return Replicas{append(slices.DeleteFunc(pods, isReady), ready...)}, err
}

// Lone reports whether there is one pod. It has served every deletion, so it
// needs no restart.
func (r Replicas) Lone() bool { return len(r.pods) == 1 }

func (r Replicas) checkReplaceable() error {
	switch {
	case len(r.pods) == 0:
		return fmt.Errorf("it has no pod in %s", Namespace)
	case slices.ContainsFunc(r.pods, storesInEmptyDir):
		return errEmptyDir
	}
	return nil
}

// Commands returns what a person can run in place of Restart, a line for each
// pod, or nothing where Restart would refuse.
func (r Replicas) Commands() (lines []string) {
	if r.checkReplaceable() != nil {
		return nil
	}
	for i, pod := range r.pods {
		line := fmt.Sprintf("oc delete pod %s -n %s --ignore-not-found && oc rollout status deployment/image-registry -n %[2]s", pod.Name, Namespace)
		if i < len(r.pods)-1 {
			line += " &&" // so that a pod which does not come back stops the rest
		}
		lines = append(lines, line)
	}
	return lines
}

// Restart evicts the replicas one at a time, and waits for each to be replaced.
// It leaves a lone replica alone.
func (r *Registry) Restart(ctx context.Context, old Replicas) error {
	if old.Lone() {
		return nil
	}
	err := old.checkReplaceable()
	for i := 0; err == nil && i < len(old.pods); i++ {
		err = r.replace(ctx, old.pods[i], countReady(old.pods))
	}
	return restartFailure(err)
}

// CheckRestart returns what would stop a restart, and changes nothing.
func (r *Registry) CheckRestart(ctx context.Context) error {
	replicas, err := r.Replicas(ctx)
	if err != nil || replicas.Lone() {
		return restartFailure(err)
	}
	evict := authorizationv1.ResourceAttributes{Verb: "create", Resource: "pods", Subresource: "eviction", Namespace: Namespace}
	return restartFailure(errors.Join(replicas.checkReplaceable(), r.requireRight(ctx, evict)))
}

func restartFailure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot restart the registry: %w", withRight(err, fault.RestartForbidden))
}

func (r *Registry) replace(ctx context.Context, old corev1.Pod, wantReady int) error {
	eviction := fmt.Appendf(nil, `{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":%q,"namespace":%q},"deleteOptions":{"preconditions":{"uid":%q}}}`,
		old.Name, Namespace, old.UID)
	// The disruption budget answers 429 for as long as the pod cannot be spared.
	err := r.waitUntil(ctx, "pod/"+old.Name+" may be evicted", func() (bool, error) {
		_, err := kubeapi.Create(ctx, r.api, podsPath+"/"+old.Name+"/eviction", json.RawMessage(eviction))
		if errors.Is(err, model.ErrNotFound) || errors.Is(err, model.ErrConflict) {
			return true, nil // it has gone already
		}
		return err == nil, err
	})
	if err != nil {
		return err
	}
	return r.waitUntil(ctx, "a ready pod takes the place of pod/"+old.Name, func() (bool, error) {
		pods, err := r.pods(ctx)
		lingers := slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.UID == old.UID })
		return err == nil && !lingers && countReady(pods) >= wantReady, err
	})
}
