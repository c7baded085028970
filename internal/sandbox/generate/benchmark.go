package generate

import (
	"fmt"
	"maps"
	"strings"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
)

const (
	imagesPerStream     = 20
	streamsPerNamespace = 10
	revisionsPerTag     = 10
	emptyCustomKinds    = 200 // about as many as a real cluster has
)

// Benchmark returns a large, regular cluster in which oc and prune-review delete the same. An image
// has 10 layers, 8 of them shared, and is 6.5 KB of JSON. Every fifth has a pod and a replica set.
// There is at least one revision for each image; any more list images of their stream again.
func Benchmark(now time.Time, images, revisions int) *sandbox.Cluster {
	c, labels, env := sandbox.New(now), map[string]string{}, []corev1.EnvVar{}
	for i := range 40 {
		if i >= 4 { // each image adds a build's labels, which take the room of four
			labels[fmt.Sprint("com.example.build.property-", i)] = strings.Repeat("v", 65)
		}
		env = append(env, corev1.EnvVar{Name: fmt.Sprint("APP_SETTING_", i), Value: strings.Repeat("s", 40)})
	}
	for i := range emptyCustomKinds {
		c.Define(fmt.Sprintf("operator%d.example.com/v1", i/5), fmt.Sprintf("Kind%dConfig", i), sandbox.Namespaced)
	}
	revisions = max(revisions, images)
	for first := 0; first < images; first += imagesPerStream {
		n, end := first/imagesPerStream, min(first+imagesPerStream, images)
		repo := fmt.Sprintf("team-%d/app-%d", n/streamsPerNamespace, n)
		var digests []string
		for i := first; i < end; i++ {
			maps.Copy(labels, buildLabels(app{repo: repo, runtime: "java"}, fmt.Sprint(i), time.Duration(i)))
			digest := c.Store(repo, sandbox.Image{Age: sandbox.DefaultAge, Labels: labels, Layers: benchmarkLayers(repo, i)})
			digests = append(digests, digest)
			if i%5 == 0 {
				benchmarkUsers(c, fmt.Sprint(repo, "-", i), sandbox.Ref(repo, digest), env)
			}
		}
		benchmarkStream(c, repo, digests, revisions*end/images-revisions*first/images)
	}
	return c
}

func benchmarkLayers(repo string, image int) []sandbox.Layer {
	var layers []sandbox.Layer
	for i, owner := range []string{"os", "os", "os", "os", "os", repo, repo, repo, fmt.Sprint(image), fmt.Sprint(image)} {
		layers = append(layers, sandbox.Layer{Name: fmt.Sprint(owner, " ", i)})
	}
	return layers
}

func benchmarkUsers(c *sandbox.Cluster, name, image string, env []corev1.EnvVar) {
	pod := sandbox.RunningPod(c.Meta(name, sandbox.DefaultAge), image, image)
	pod.Spec.Containers[0].Env = env
	c.Add(pod)
	c.Add(sandbox.NewWorkload("ReplicaSet", pod.ObjectMeta, pod.Spec))
}

func benchmarkStream(c *sandbox.Cluster, repo string, digests []string, revisions int) {
	c.EditStream(repo, func(s *imagev1.ImageStream) {
		for i := range revisions {
			digest := digests[i%len(digests)]
			sandbox.Prepend(s, fmt.Sprint("v", i/revisionsPerTag), imagev1.TagEvent{
				Created: c.Ago(sandbox.DefaultAge - time.Duration(i)*time.Second), Image: digest, DockerImageReference: sandbox.Ref(repo, digest),
			})
		}
	})
}
