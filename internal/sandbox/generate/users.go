package generate

import (
	"fmt"
	"path"

	buildv1 "github.com/openshift/api/build/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// addUser adds an object of the given name that refers to a revision, and notes what it needs.
type addUser func(g *generator, name string, r revision)

// ocUsers are the ways to use an image that oc understands.
func ocUsers() []addUser {
	users := []addUser{(*generator).buildConfig, (*generator).finishedPod}
	for _, kind := range []string{"Pod", "ReplicationController", "ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "DeploymentConfig"} {
		users = append(users, workloadOf(kind))
	}
	return users
}

// otherUsers are ways that oc misses.
func otherUsers() []addUser {
	return []addUser{
		workloadOf("ControllerRevision"), workloadOf("PodTemplate"),
		(*generator).podBehindItsTag, (*generator).podOnChild, (*generator).imageVolume, (*generator).envValue,
		customResource("tekton.dev/v1", "Task", `{steps: [{name: run, image: "%s"}]}`),
		customResource("acme.example/v1", "Widget", `{source: "docker://%s"}`),
	}
}

func (g *generator) need(kind, name, repo, digest string) string {
	g.needs = append(g.needs, Need{Repo: repo, Digest: digest, By: kind + " " + name})
	return sandbox.Ref(repo, digest)
}

// needTag notes the tag's newest revision.
func (g *generator) needTag(kind, name string, r revision) string {
	tag := r.repo + ":" + r.tag
	g.need(kind, name, r.repo, g.Revisions(tag)[0])
	return sandbox.TagRef(tag)
}

func workloadOf(kind string) addUser {
	return func(g *generator, name string, r revision) {
		if g.oneIn(3) {
			g.Workload(kind, name, g.needTag(kind, name, r))
		} else {
			g.Workload(kind, name, g.need(kind, name, r.repo, r.digest))
		}
	}
}

func customResource(apiVersion, kind, spec string) addUser {
	return func(g *generator, name string, r revision) {
		spec := fmt.Sprintf(spec, g.need(kind, name, r.repo, r.digest))
		g.AddYAML(fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {namespace: %s, name: %s}\nspec: %s",
			apiVersion, kind, path.Dir(name), path.Base(name), spec))
	}
}

func (g *generator) buildConfig(name string, r revision) {
	g.need("BuildConfig", name, r.repo, r.digest)
	config := &buildv1.BuildConfig{ObjectMeta: g.Meta(name, sandbox.DefaultAge)}
	config.Spec.Strategy.SourceStrategy = &buildv1.SourceBuildStrategy{
		From: corev1.ObjectReference{Kind: "ImageStreamImage", Namespace: path.Dir(r.repo), Name: path.Base(r.repo) + "@" + r.digest},
	}
	g.Add(config)
}

// finishedPod needs nothing.
func (g *generator) finishedPod(name string, r revision) {
	pod := sandbox.NewWorkload("Pod", g.Meta(name, sandbox.DefaultAge), sandbox.PodSpec(sandbox.Ref(r.repo, r.digest))).(*corev1.Pod)
	pod.Status.Phase = pick(g, []corev1.PodPhase{corev1.PodSucceeded, corev1.PodFailed})
	g.Add(pod)
}

func (g *generator) podBehindItsTag(name string, r revision) {
	g.Add(sandbox.RunningPod(g.Meta(name, sandbox.DefaultAge), g.needTag("Pod", name, r), g.need("Pod", name, r.repo, r.digest)))
}

func (g *generator) podOnChild(name string, r revision) {
	digest := r.digest
	if len(r.children) > 0 {
		digest = pick(g, r.children)
	}
	g.Workload("Pod", name, g.need("Pod", name, r.repo, digest))
}

const unrelatedImage = "registry.example.com/library/shell:1"

func (g *generator) imageVolume(name string, r revision) {
	spec := sandbox.PodSpec(unrelatedImage)
	source := corev1.VolumeSource{Image: &corev1.ImageVolumeSource{Reference: g.need("Pod", name, r.repo, r.digest)}}
	spec.Volumes = []corev1.Volume{{Name: "model", VolumeSource: source}}
	g.Add(sandbox.NewWorkload("Pod", g.Meta(name, sandbox.DefaultAge), spec))
}

func (g *generator) envValue(name string, r revision) {
	spec := sandbox.PodSpec(unrelatedImage)
	spec.Containers[0].Env = []corev1.EnvVar{{Name: "RELATED_IMAGE_WORKER", Value: g.need("Deployment", name, r.repo, r.digest)}}
	g.Add(sandbox.NewWorkload("Deployment", g.Meta(name, sandbox.DefaultAge), spec))
}
