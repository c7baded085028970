package sandbox

import (
	"encoding/json"

	ocappsv1 "github.com/openshift/api/apps/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// PodSpec returns the spec of a pod that runs one image, in a container named "main".
func PodSpec(image string) corev1.PodSpec {
	return corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: image}}}
}

// Workload adds a 30-day-old object that uses one image: see [NewWorkload].
func (c *Cluster) Workload(kind, name, image string) {
	c.Add(NewWorkload(kind, c.Meta(name, DefaultAge), PodSpec(image)))
}

// NewWorkload returns an object of any built-in kind that holds a pod spec, valid for a real API
// server too. A Pod is running; whatever can be scaled is scaled to 0.
func NewWorkload(kind string, meta metav1.ObjectMeta, spec corev1.PodSpec) Object {
	labels := map[string]string{"app": meta.Name}
	selector := &metav1.LabelSelector{MatchLabels: labels}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}
	job := batchv1.JobSpec{Template: template}
	job.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	none := new(int32)
	switch kind {
	case "Pod":
		return &corev1.Pod{ObjectMeta: meta, Spec: spec, Status: corev1.PodStatus{Phase: corev1.PodRunning}}
	case "PodTemplate":
		return &corev1.PodTemplate{ObjectMeta: meta, Template: template}
	case "ReplicationController":
		return &corev1.ReplicationController{ObjectMeta: meta, Spec: corev1.ReplicationControllerSpec{Replicas: none, Selector: labels, Template: &template}}
	case "Deployment":
		return &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: none, Selector: selector, Template: template}}
	case "ReplicaSet":
		return &appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{Replicas: none, Selector: selector, Template: template}}
	case "StatefulSet":
		return &appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{Replicas: none, Selector: selector, Template: template}}
	case "DaemonSet":
		return &appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template}}
	case "ControllerRevision":
		return &appsv1.ControllerRevision{ObjectMeta: meta, Revision: 1, Data: revisionData(template)}
	case "Job":
		return &batchv1.Job{ObjectMeta: meta, Spec: job}
	case "CronJob":
		return &batchv1.CronJob{ObjectMeta: meta, Spec: batchv1.CronJobSpec{Schedule: "0 3 * * *", JobTemplate: batchv1.JobTemplateSpec{Spec: job}}}
	case "DeploymentConfig":
		return &ocappsv1.DeploymentConfig{ObjectMeta: meta, Spec: ocappsv1.DeploymentConfigSpec{Selector: labels, Template: &template}}
	}
	panic("sandbox: " + kind + " holds no pod spec")
}

// revisionData is the patch that a StatefulSet or DaemonSet saves for a rollback.
func revisionData(template corev1.PodTemplateSpec) runtime.RawExtension {
	patch := must(json.Marshal(struct {
		Patch string `json:"$patch"`
		corev1.PodTemplateSpec
	}{"replace", template}))
	return runtime.RawExtension{Raw: []byte(`{"spec":{"template":` + string(patch) + `}}`)}
}

// RunningPod returns a pod that asked for an image, and whose node reports imageID.
func RunningPod(meta metav1.ObjectMeta, image, imageID string) *corev1.Pod {
	pod := NewWorkload("Pod", meta, PodSpec(image)).(*corev1.Pod)
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "main", Image: image, ImageID: imageID, Ready: true}}
	return pod
}
