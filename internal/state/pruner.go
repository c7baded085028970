package state

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/retry"
)

const (
	prunerCronJob = "image-pruner"
	jobsPath      = "/apis/batch/v1/namespaces/" + leaseNamespace + "/jobs"
	prunerWait    = 10 * time.Minute
	prunerPoll    = 2 * time.Second
)

// awaitPruner waits for the cluster's own pruner, which takes no Lease.
func (l *Lock) awaitPruner(ctx context.Context, waiting func(string)) error {
	deadline := time.Now().Add(prunerWait)
	for seen := false; ; seen = true {
		var jobs []batchv1.Job
		err := retry.Default().Do(ctx, func() (err error) {
			jobs, err = kubeapi.List[batchv1.Job](ctx, l.api, jobsPath, "")
			return err
		})
		if err != nil {
			err = fmt.Errorf("cannot tell whether the cluster's own pruner is at work: %w", err)
			if seen {
				return err
			}
			// Unless Jobs are skipped, this stops the deletion anyway. It must not stop putting back.
			l.Warnings = append(l.Warnings, err)
			return context.Cause(ctx)
		}
		i := slices.IndexFunc(jobs, isActivePruner)
		if i < 0 {
			return nil
		}
		name := "job/" + jobs[i].Name + " in " + leaseNamespace
		if time.Now().After(deadline) {
			return fmt.Errorf("the cluster's own pruner is still at work, so nothing was changed: %s\nrun again when it has ended", name)
		}
		if !seen {
			waiting(fmt.Sprintf("Waiting up to %.0f minutes for the cluster's own pruner: %s.", prunerWait.Minutes(), name))
		}
		if err := retry.Sleep(ctx, prunerPoll); err != nil {
			return err
		}
	}
}

// isActivePruner also counts a Job whose first pod is yet to start.
func isActivePruner(job batchv1.Job) bool {
	owned := slices.ContainsFunc(job.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == "CronJob" && owner.Name == prunerCronJob
	})
	atRest := slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed || c.Type == batchv1.JobSuspended)
	})
	return owned && (job.Status.Active > 0 || !atRest && job.Status.Succeeded+job.Status.Failed == 0)
}
