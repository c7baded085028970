package portforward

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// forwardToRegistry starts a port-forward to one of the registry's ready pods.
func forwardToRegistry(ctx context.Context, c *api.Client) (httpstream.Connection, error) {
	pods := api.Resource{Version: "v1", Plural: "pods", Namespaced: true}
	name, err := readyRegistryPod(ctx, c, pods)
	var forward httpstream.Connection
	if err == nil {
		forward, err = portForward(ctx, c, pods.Path(operator.Namespace, name)+"/portforward")
	}
	if errors.Is(err, model.ErrForbidden) {
		err = fault.PortForwardForbidden.Errorf("%w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot port-forward to the registry: %w", err)
	}
	return forward, nil
}

// readyRegistryPod picks at random, so that another attempt can avoid a bad node.
func readyRegistryPod(ctx context.Context, c *api.Client, pods api.Resource) (string, error) {
	listed, err := c.ListJSON(ctx, api.Query{Resource: pods, Namespace: operator.Namespace, LabelSelector: "docker-registry=default"})
	if err != nil {
		return "", err
	}
	var ready []string
	for _, document := range listed {
		var pod corev1.Pod
		if err := json.Unmarshal(document, &pod); err != nil {
			return "", err
		}
		if pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}) {
			ready = append(ready, pod.Name)
		}
	}
	if len(ready) == 0 {
		return "", fmt.Errorf("none of its pods is ready (see `oc get pods -n %s`)", operator.Namespace)
	}
	return ready[rand.N(len(ready))], nil
}
