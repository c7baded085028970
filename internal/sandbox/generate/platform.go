package generate

import (
	"fmt"
	"path"
	"time"

	buildv1 "github.com/openshift/api/build/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// platform adds the registry's Deployment, and the scheduled pruner after a good night.
func (d demo) platform() {
	const release = "registry.example.com/openshift/release@"
	d.deploy("openshift-image-registry/image-registry", release+sandbox.Digest("registry"), 2)
	d.Define("imageregistry.operator.openshift.io/v1", "ImagePruner", sandbox.ClusterWide)
	midnight := d.Ago(0).Truncate(sandbox.Day)
	d.AddYAML(fmt.Sprintf(`
apiVersion: imageregistry.operator.openshift.io/v1
kind: ImagePruner
metadata: {name: cluster}
spec: {schedule: "", suspend: false, keepTagRevisions: 3, ignoreInvalidImageReferences: true, logLevel: Normal}
status:
  conditions:
  - {type: Available, status: "True", reason: AsExpected}
  - {type: Scheduled, status: "True", reason: Scheduled}
  - {type: Failed, status: "False", reason: Complete}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: image-pruner, namespace: openshift-image-registry}
spec:
  schedule: 0 0 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          serviceAccountName: pruner
          restartPolicy: Never
          containers:
          - name: image-pruner
            image: %s
            command: [oc]
            args: [adm, prune, images, --confirm=true, --keep-tag-revisions=3, --keep-younger-than=60m,
              --ignore-invalid-refs=true, --prune-registry=true, "--registry-url=https://%s"]
status: {lastScheduleTime: "%[3]s", lastSuccessfulTime: "%[3]s"}
`, release+sandbox.Digest("cli"), sandbox.InternalHost, midnight.Format(time.RFC3339)))
}

// deploy adds a Deployment with its ReplicaSet and its running pods.
func (d demo) deploy(name, image string, replicas int32) {
	deployment := sandbox.NewWorkload("Deployment", d.Meta(name, 300*sandbox.Day), sandbox.PodSpec(image)).(*appsv1.Deployment)
	deployment.Spec.Replicas = &replicas
	d.Add(deployment)

	setName := name + "-" + sandbox.Digest(image)[7:17]
	set := sandbox.NewWorkload("ReplicaSet", d.Meta(setName, 2*time.Hour), sandbox.PodSpec(image)).(*appsv1.ReplicaSet)
	set.Spec.Replicas, set.OwnerReferences = &replicas, d.ownedBy("Deployment", name)
	d.Add(set)

	for range replicas {
		pod := sandbox.RunningPod(d.Meta(fmt.Sprintf("%s-%05x", setName, d.random.Uint32()>>12), 2*time.Hour), image, image)
		pod.OwnerReferences = d.ownedBy("ReplicaSet", setName)
		d.Add(pod)
	}
}

func (d demo) ownedBy(kind, name string) []metav1.OwnerReference {
	owner := d.Get(kind, name)
	return []metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())}
}

// finishedBuild adds a record of where an image came from, which holds nothing.
func (d demo) finishedBuild(repo, digest string) {
	build := &buildv1.Build{ObjectMeta: d.Meta(repo+"-212", d.ageOf(digest))}
	build.Spec.Strategy.DockerStrategy = &buildv1.DockerBuildStrategy{
		From: &corev1.ObjectReference{Kind: "ImageStreamTag", Namespace: "platform", Name: "ubi9:latest"},
	}
	build.Spec.Output.To = &corev1.ObjectReference{Kind: "ImageStreamTag", Name: path.Base(repo) + ":main"}
	build.Status = buildv1.BuildStatus{
		Phase: buildv1.BuildPhaseComplete, OutputDockerImageReference: sandbox.Ref(repo, digest),
		Output: buildv1.BuildStatusOutput{To: &buildv1.BuildStatusOutputTo{ImageDigest: digest}},
	}
	d.Add(build)
}
