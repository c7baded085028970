package generate

import (
	"time"

	ocappsv1 "github.com/openshift/api/apps/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// scaledUp adds a StatefulSet or a DeploymentConfig that has a replica.
func (d demo) scaledUp(kind, name, image string) {
	workload := sandbox.NewWorkload(kind, d.Meta(name, sandbox.DefaultAge), sandbox.PodSpec(image))
	switch typed := workload.(type) {
	case *appsv1.StatefulSet:
		*typed.Spec.Replicas = 1
	case *ocappsv1.DeploymentConfig:
		typed.Spec.Replicas = 1
	}
	d.Add(workload)
}

// rollback adds an old revision of a workload.
func (d demo) rollback(kind, name string, age time.Duration, image string, owner []metav1.OwnerReference) {
	revision := sandbox.NewWorkload(kind, d.Meta(name, age), sandbox.PodSpec(image))
	revision.SetOwnerReferences(owner)
	d.Add(revision)
}

func (d demo) suspendedCronJob(name, image string, lastRun time.Duration) {
	job := sandbox.NewWorkload("CronJob", d.Meta(name, sandbox.DefaultAge), sandbox.PodSpec(image)).(*batchv1.CronJob)
	job.Spec.Suspend, job.Status.LastScheduleTime = new(true), new(d.Ago(lastRun))
	d.Add(job)
}

func (d demo) finishedJob(name, image string, ended time.Duration) {
	job := sandbox.NewWorkload("Job", d.Meta(name, ended+3*time.Hour), sandbox.PodSpec(image)).(*batchv1.Job)
	job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue, LastTransitionTime: d.Ago(ended)}}
	d.Add(job)
}
