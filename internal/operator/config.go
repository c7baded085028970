package operator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// Group is the API group of the operator's Config, which is named "cluster".
const Group = "imageregistry.operator.openshift.io"

const (
	configPath = "/apis/" + Group + "/v1/configs/cluster"
	configName = "configs." + Group + "/cluster"

	// pausedAnnotation marks a Config that a run has made read-only. Its value
	// tells one run's pause from another's.
	pausedAnnotation = "prune-review/paused"
)

// config is the part of the operator's Config that matters here.
type config struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		ManagementState string
		ReadOnly        bool
		Storage         struct{ EmptyDir *struct{} }
	}
}

func (c config) mark() string { return c.Metadata.Annotations[pausedAnnotation] }

func (r *Registry) config(ctx context.Context) (config, error) {
	c, err := get[config](ctx, r, configPath)
	if err == nil {
		return c, nil
	}
	// The path of a group that is not installed gets a bare 404, as from a proxy.
	if !errors.Is(err, model.ErrNotFound) && !errors.Is(err, model.ErrForbidden) && r.notInstalled(ctx) {
		err = fmt.Errorf("the cluster has no registry operator: %w", model.ErrNotFound)
	}
	return c, fmt.Errorf("cannot read %s: %w", configName, err)
}

func (r *Registry) notInstalled(ctx context.Context) bool {
	served, err := kubeapi.Get[metav1.APIGroupList](ctx, r.api, "/apis")
	return err == nil && !slices.ContainsFunc(served.Groups, func(g metav1.APIGroup) bool { return g.Name == Group })
}

// pausePatch sets the mode and the mark in one write, so that a kill leaves both
// or neither. An empty mark ends the pause.
func pausePatch(mark, resourceVersion string) []byte {
	value := "null"
	if mark != "" {
		value = fmt.Sprintf("%q", mark)
	}
	return fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q,"annotations":{%q:%s}},"spec":{"readOnly":%t}}`, resourceVersion, pausedAnnotation, value, mark != "")
}

// setMark writes a pausePatch if the Config is one that needs it, and reports
// whether it sent one. It outlasts an interrupt: a write that was abandoned
// could land after the one that is meant to undo it.
func (r *Registry) setMark(ctx context.Context, mark string, needed func(config) bool) (sent bool, err error) {
	ctx = context.WithoutCancel(ctx)
	err = retry.Default().Do(ctx, func() error {
		current, err := r.config(ctx)
		if err != nil || !needed(current) {
			return err
		}
		sent = true
		err = kubeapi.Patch(ctx, r.api, configPath, pausePatch(mark, current.Metadata.ResourceVersion))
		if errors.Is(err, model.ErrConflict) {
			return &model.TransientError{Err: err} // the operator writes its status there
		}
		return err
	})
	return sent, err
}

// Absent says why the cluster has no registry to reach, or is empty if it may have one.
func (r *Registry) Absent(ctx context.Context) string {
	if c, err := r.config(ctx); err == nil {
		if c.Spec.ManagementState == "Removed" {
			return "the registry's managementState is Removed"
		}
		return ""
	}
	if pods, err := r.pods(ctx); err == nil && len(pods) == 0 {
		return "the registry has no pod, as when its managementState is Removed"
	}
	return ""
}
