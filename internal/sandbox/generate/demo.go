// Package generate makes clusters for the sandbox to serve: the demo's, an upgraded one, a large
// one for benchmarks, and random ones for property tests.
package generate

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// demoImages is the demo's default size.
const demoImages = 600

const mebibyte = 1 << 20

// demo builds a company's cluster. Its stories give each reason to keep or delete an example.
type demo struct {
	*sandbox.Cluster
	random *rand.Rand
}

// app is a stream whose images are built alike.
type app struct {
	repo    string
	runtime string
	ownMiB  int // about how much is new in each build
}

// Demo returns a company's cluster with about the given number of images, or a few hundred for 0.
// The stories that show each kind of reason need some 250, so it never has fewer. The same
// arguments give the same cluster.
func Demo(now time.Time, images int) *sandbox.Cluster {
	d := demo{sandbox.New(now), rand.New(rand.NewPCG(1, 1))}
	d.platform()
	d.payments()
	d.shop()
	d.machineLearning()
	d.tools()
	d.continuousIntegration(cmp.Or(max(images, 0), demoImages) - len(d.State().Images))
	return d.Cluster
}

// build describes an image of an app. Its dependencies change monthly and its base quarterly, so
// neighbouring builds share layers.
func (d demo) build(a app, age time.Duration) sandbox.Image {
	name := fmt.Sprintf("%s %08x", a.repo, d.random.Uint32())
	month := int(age / (30 * sandbox.Day))
	runtimeMiB := map[string]int{"java": 187, "node": 121, "python": 143, "go": 9, "cuda": 2310}[a.runtime]
	return sandbox.Image{Name: name, Age: age, Labels: buildLabels(a, name, age), Layers: []sandbox.Layer{
		d.layer(fmt.Sprint("ubi9 ", month/3), 78),
		d.layer(fmt.Sprint(a.runtime, month/3), runtimeMiB),
		d.layer(fmt.Sprint(a.repo, " dependencies ", month), a.ownMiB*3/4),
		d.layer(name, a.ownMiB),
		{Name: name + " settings", Size: 2000 + d.random.Int64N(9000)},
	}}
}

// vendored describes an image that somebody else built.
func (d demo) vendored(name string, mib int, age time.Duration) sandbox.Image {
	name = fmt.Sprintf("%s %08x", name, d.random.Uint32())
	return sandbox.Image{Name: name, Age: age, Layers: []sandbox.Layer{d.layer(name, mib)}}
}

// layer has a size within a tenth of the given one, which depends on its name alone.
func (demo) layer(name string, mib int) sandbox.Layer {
	spread := int64(crc32.ChecksumIEEE([]byte(name)) % 2000)
	return sandbox.Layer{Name: name, Size: int64(mib) * mebibyte * (9000 + spread) / 10000}
}

// ages returns n ages, oldest first, about `every` apart and all over two hours.
func (d demo) ages(n int, every time.Duration) []time.Duration {
	ages := make([]time.Duration, n)
	for i := range ages {
		ages[i] = 2*time.Hour + time.Duration(n-1-i)*every + time.Duration(d.random.Int64N(int64(every)))
	}
	return ages
}

// releases pushes n builds to a tag, and returns their digests, newest first.
func (d demo) releases(a app, tag string, n int, every time.Duration) []string {
	var digests []string
	for _, age := range d.ages(n, every) {
		digests = append(digests, d.Push(a.repo+":"+tag, d.build(a, age)))
	}
	slices.Reverse(digests)
	return digests
}

// alsoTag gives a stored image another tag, as old as the image.
func (d demo) alsoTag(tag, digest string) { d.Tag(tag, digest, d.ageOf(digest)) }

func (d demo) ageOf(digest string) time.Duration {
	return d.Ago(0).Sub(d.Get("Image", digest).GetCreationTimestamp().Time)
}

// sign adds the tag in which cosign keeps an image's signature.
func (d demo) sign(repo, digest string) {
	d.Push(repo+":"+strings.Replace(digest, ":", "-", 1)+".sig", sandbox.Image{
		Name: "signature of " + digest, Age: d.ageOf(digest), Layers: []sandbox.Layer{{Name: "signature of " + digest, Size: 251}},
	})
}

// multiArch pushes an index and its three children, and returns the children.
func (d demo) multiArch(a app, tag string, age time.Duration) []string {
	var children []string
	for _, architecture := range []string{"amd64", "arm64", "s390x"} {
		image := d.build(a, age)
		image.Architecture = architecture
		for i := range image.Layers {
			image.Layers[i].Name += " " + architecture
		}
		children = append(children, d.Store(a.repo, image))
	}
	d.Push(a.repo+":"+tag, sandbox.Image{Age: age, Children: children})
	return children
}

// continuousIntegration fills the cluster up with streams that have one tag for each commit. No
// count of revisions ever removes those, so they hold most of the bytes.
func (d demo) continuousIntegration(images int) {
	apps := []app{
		{"ci-builds/payments-api", "java", 410}, {"ci-builds/storefront", "node", 290},
		{"ci-builds/search-indexer", "java", 330}, {"ci-builds/e2e-runner", "python", 520},
	}
	const fewestCommits, mostCommits = 15, 120
	for i := len(apps); i*mostCommits < images; i++ {
		like := apps[i%4]
		apps = append(apps, app{fmt.Sprintf("ci-team-%d/%s-%d", i/10+1, path.Base(like.repo), i), like.runtime, like.ownMiB})
	}
	for i, a := range apps {
		d.commits(a, max(images/len(apps), fewestCommits), i == 0)
	}
}

func (d demo) commits(a app, n int, signed bool) {
	var digests []string
	for i, age := range d.ages(n, 120*sandbox.Day/time.Duration(n)) {
		commit := fmt.Sprintf("%07x", d.random.Uint32()>>4)
		image := d.build(a, age)
		image.Labels[commitLabel] = commit + image.Labels[commitLabel][len(commit):]
		digest := d.Push(a.repo+":commit-"+commit, image)
		digests = append(digests, digest)
		if i >= n-6 {
			d.alsoTag(a.repo+":main", digest)
		}
		if signed && i%8 == 0 {
			d.sign(a.repo, digest)
		}
	}
	if signed {
		d.deploy("qa/payments-preview", sandbox.Ref(a.repo, digests[n/3]), 1)
		d.finishedBuild(a.repo, digests[1])
	}
}
