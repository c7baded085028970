package extract

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/model"
)

func TestAUserKnowsItsOwnerAndState(t *testing.T) {
	ended := time.Date(2026, 11, 26, 3, 0, 0, 0, time.UTC)
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Image: "r.io/a/b:1"}}}}
	owned := func(apiVersion, kind string, controller bool) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: "shop", OwnerReferences: []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: "api", Controller: &controller}}}
	}
	set := func(meta metav1.ObjectMeta, replicas int32) generated {
		return &appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{Replicas: &replicas, Template: template}}
	}
	job := batchv1.JobSpec{Template: template}
	failed := []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(ended)}}
	deployment := model.ObjectID{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "api"}
	for name, c := range map[string]struct {
		group, kind string
		object      generated
		want        model.User
	}{
		"a running replica set": {"apps", "ReplicaSet", set(owned("apps/v1", "Deployment", true), 2), model.User{Owner: deployment}},
		"an old replica set":    {"apps", "ReplicaSet", set(owned("apps/v1", "Deployment", true), 0), model.User{Owner: deployment, State: model.StateRollback}},
		"with no controller":    {"apps", "ReplicaSet", set(owned("apps/v1", "Deployment", false), 0), model.User{State: model.StateScaledToZero}},
		"replicas left out":     {"apps", "Deployment", &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Template: template}}, model.User{}},
		"a stateful set at 0": {"apps", "StatefulSet", &appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{Replicas: new(int32), Template: template}},
			model.User{State: model.StateScaledToZero}},
		"a suspended job": {"batch", "Job", &batchv1.Job{Spec: batchv1.JobSpec{Suspend: new(true), Template: template}}, model.User{State: model.StateSuspended}},
		"a failed job": {"batch", "Job", &batchv1.Job{Spec: job, Status: batchv1.JobStatus{Conditions: failed}},
			model.User{State: model.StateFinished, LastRun: ended}},
		"a suspended cron job": {"batch", "CronJob", &batchv1.CronJob{
			Spec:   batchv1.CronJobSpec{Suspend: new(true), JobTemplate: batchv1.JobTemplateSpec{Spec: job}},
			Status: batchv1.CronJobStatus{LastScheduleTime: new(metav1.NewTime(ended))},
		}, model.User{State: model.StateSuspended, LastRun: ended}},
		"a static pod": {"", "Pod", &corev1.Pod{ObjectMeta: owned("v1", "Node", true), Spec: template.Spec}, model.User{}},
		"a pod of a core kind": {"", "Pod", &corev1.Pod{ObjectMeta: owned("v1", "ReplicationController", true), Spec: template.Spec},
			model.User{Owner: model.ObjectID{Kind: "ReplicationController", Namespace: "shop", Name: "api"}}},
	} {
		kind := Lookup(c.group, c.kind)
		for encoding, object := range bothWays(t, c.object, kind.Schema) {
			var users Users
			if err := users.Read(kind, object, Origin{}); err != nil {
				t.Fatal(err)
			}
			user := users.References[0].User
			if diff := cmp.Diff(c.want, model.User{Owner: user.Owner, State: user.State, LastRun: user.LastRun}); diff != "" {
				t.Errorf("%s, as %s: %s", name, encoding, diff)
			}
		}
	}
}
