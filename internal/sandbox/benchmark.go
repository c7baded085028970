package sandbox

import (
	"fmt"
	"strings"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"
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
func Benchmark(now time.Time, images, revisions int) *Cluster {
	c, labels, env := New(now), map[string]string{}, []corev1.EnvVar{}
	for i := range 40 {
		labels[fmt.Sprint("com.example.build.property-", i)] = strings.Repeat("v", 65)
		env = append(env, corev1.EnvVar{Name: fmt.Sprint("APP_SETTING_", i), Value: strings.Repeat("s", 40)})
	}
	for i := range emptyCustomKinds {
		c.Define(fmt.Sprintf("operator%d.example.com/v1", i/5), fmt.Sprintf("Kind%dConfig", i), Namespaced)
	}
	revisions = max(revisions, images)
	for first := 0; first < images; first += imagesPerStream {
		n, end := first/imagesPerStream, min(first+imagesPerStream, images)
		repo := fmt.Sprintf("team-%d/app-%d", n/streamsPerNamespace, n)
		var digests []string
		for i := first; i < end; i++ {
			digest := c.Store(repo, Image{Age: defaultAge, Labels: labels, Layers: benchmarkLayers(repo, i)})
			digests = append(digests, digest)
			if i%5 == 0 {
				c.benchmarkUsers(fmt.Sprint(repo, "-", i), Ref(repo, digest), env)
			}
		}
		c.benchmarkStream(repo, digests, revisions*end/images-revisions*first/images)
	}
	return c
}

func benchmarkLayers(repo string, image int) []Layer {
	var layers []Layer
	for i, owner := range []string{"os", "os", "os", "os", "os", repo, repo, repo, fmt.Sprint(image), fmt.Sprint(image)} {
		layers = append(layers, Layer{Name: fmt.Sprint(owner, " ", i)})
	}
	return layers
}

func (c *Cluster) benchmarkUsers(name, image string, env []corev1.EnvVar) {
	pod := runningPod(c.Meta(name, defaultAge), image, image)
	pod.Spec.Containers[0].Env = env
	c.Add(pod)
	c.Add(NewWorkload("ReplicaSet", pod.ObjectMeta, pod.Spec))
}

func (c *Cluster) benchmarkStream(repo string, digests []string, revisions int) {
	c.EditStream(repo, func(s *imagev1.ImageStream) {
		for i := range revisions {
			digest := digests[i%len(digests)]
			prepend(s, fmt.Sprint("v", i/revisionsPerTag), imagev1.TagEvent{
				Created: c.Ago(defaultAge - time.Duration(i)*time.Second), Image: digest, DockerImageReference: Ref(repo, digest),
			})
		}
	})
}
