package operator

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

const (
	podsPath       = "/api/v1/namespaces/" + Namespace + "/pods"
	deploymentPath = "/apis/apps/v1/namespaces/" + Namespace + "/deployments/image-registry"

	// What the operator puts in the registry's pods.
	podSelector      = "docker-registry%3Ddefault"
	storageVolume    = "registry-storage"
	readOnlyVariable = "REGISTRY_STORAGE_MAINTENANCE_READONLY"
)

// pods returns those that may serve. A terminating pod is one of them: it goes
// on serving for 25 seconds.
func (r *Registry) pods(ctx context.Context) ([]corev1.Pod, error) {
	list, err := get[corev1.PodList](ctx, r, podsPath+"?labelSelector="+podSelector)
	if err != nil {
		return nil, fmt.Errorf("cannot list the registry's pods: %w", err)
	}
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	}), nil
}

func isReady(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func countReady(pods []corev1.Pod) (count int) {
	for _, pod := range pods {
		if isReady(pod) {
			count++
		}
	}
	return count
}

func storesInEmptyDir(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == storageVolume && v.EmptyDir != nil })
}

func isReadOnly(spec corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == readOnlyVariable })
	})
}

// rolledOut reports whether the registry serves, and only in the given mode.
// The operator acts some time after its Config changes, so a Deployment that
// looks complete proves nothing until its template has the mode.
func (r *Registry) rolledOut(ctx context.Context, readOnly bool) (bool, error) {
	deployment, err := get[appsv1.Deployment](ctx, r, deploymentPath)
	if err != nil {
		return false, fmt.Errorf("cannot read the registry's Deployment: %w", err)
	}
	pods, err := r.pods(ctx)
	if err != nil {
		return false, err
	}
	status := deployment.Status
	applied := isReadOnly(deployment.Spec.Template.Spec) == readOnly && status.ObservedGeneration >= deployment.Generation
	oldPodLeft := status.UpdatedReplicas < status.Replicas ||
		slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return isReadOnly(pod.Spec) != readOnly })
	return applied && !oldPodLeft && countReady(pods) > 0, nil
}

// ReadyPod names one at random, so that another attempt can avoid a bad node.
func (r *Registry) ReadyPod(ctx context.Context) (string, error) {
	pods, err := r.pods(ctx)
	if err != nil {
		return "", err
	}
	ready := slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return !isReady(pod) })
	if len(ready) == 0 {
		return "", fmt.Errorf("none of its pods is ready (see `oc get pods -n %s`)", Namespace)
	}
	return ready[rand.N(len(ready))].Name, nil
}
