package generate

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// RandomOptions shape a random cluster.
type RandomOptions struct {
	// OnlyOC uses only what `oc adm prune images` gets right with at least one revision kept, so
	// that it and prune-review must delete the same.
	OnlyOC bool
}

// Need is an image that something in a random cluster needs, and that can be pulled at first.
type Need struct {
	Repo, Digest string
	By           string // "Kind namespace/name"
}

type generator struct {
	*sandbox.Cluster
	RandomOptions
	random *rand.Rand
	pushed []revision
	needs  []Need
}

// revision is a tag and a digest that it lists, with the children of an index.
type revision struct {
	repo, tag, digest string
	children          []string
}

// Random returns a small cluster made from a seed, and what must stay pullable in it under any
// policy. An age is either 5 minutes or over 2 hours, so no run of a test straddles the default hour.
func Random(now time.Time, seed uint64, options RandomOptions) (*sandbox.Cluster, []Need) {
	g := &generator{Cluster: sandbox.New(now), RandomOptions: options, random: rand.New(rand.NewPCG(seed, seed))}
	for i := range 2 + g.random.IntN(4) {
		g.addStream(fmt.Sprintf("%s/app%d", g.namespace(), i))
	}
	kinds := ocUsers()
	if !options.OnlyOC {
		g.Define("tekton.dev/v1", "Task", sandbox.Namespaced)
		g.Define("acme.example/v1", "Widget", sandbox.Namespaced)
		kinds = append(kinds, otherUsers()...)
	}
	for i := range g.random.IntN(10) {
		pick(g, kinds)(g, fmt.Sprintf("%s/user%d", g.namespace(), i), pick(g, g.pushed))
	}
	g.AddYAML(`{apiVersion: v1, kind: LimitRange, metadata: {namespace: red, name: images},
  spec: {limits: [{type: openshift.io/Image, max: {storage: 35Mi}}]}}`)
	return g.Cluster, g.needs
}

func pick[T any](g *generator, from []T) T { return from[g.random.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func (g *generator) namespace() string { return pick(g, []string{"red", "green", "blue"}) }

func (g *generator) addStream(repo string) {
	if g.oneIn(10) {
		g.Stream(repo, 5*time.Minute)
	}
	for _, tag := range []string{"latest", "stable", "v1"}[:1+g.random.IntN(3)] {
		if g.oneIn(6) {
			g.Tag(repo+":"+tag, sandbox.Digest("lost "+repo+tag), 90*sandbox.Day)
		}
		for left := g.random.IntN(7); left >= 0; left-- {
			age := 2*time.Hour + time.Duration(left)*sandbox.Day
			if left == 0 && g.oneIn(4) {
				age = 5 * time.Minute
			}
			g.pushed = append(g.pushed, g.push(repo, tag, age))
		}
	}
	if g.oneIn(4) {
		g.Alias(repo+":alias", "latest")
	}
	if g.oneIn(4) {
		for age := 5 * sandbox.Day; age > 0; age -= sandbox.Day {
			g.Import(repo+":imported", "registry.example.com/"+repo+":1", g.describe(repo, age))
		}
	}
	if !g.OnlyOC && g.oneIn(4) {
		g.Reference(repo+":external", "registry.example.com/library/tool:1", 9*sandbox.Day)
	}
	for range g.random.IntN(3) {
		g.Store(repo, g.describe(repo, pick(g, []time.Duration{5 * time.Minute, 9 * sandbox.Day})))
	}
}

// push adds one revision: a new image, a new index, or a copy of an earlier revision.
func (g *generator) push(repo, tag string, age time.Duration) revision {
	r := revision{repo: repo, tag: tag}
	switch {
	case len(g.pushed) > 0 && g.oneIn(6):
		source := pick(g, g.pushed)
		r.digest, r.children = source.digest, source.children
	case g.oneIn(6):
		r.children = []string{g.Store(repo, g.describe(repo, age)), g.Store(repo, g.describe(repo, age))}
		if !g.OnlyOC && g.oneIn(3) {
			r.children = append(r.children, g.Store(repo, sandbox.Image{Age: age, Children: []string{g.Store(repo, g.describe(repo, age))}}))
		}
		r.digest = g.Store(repo, sandbox.Image{Age: age, Children: r.children})
	default:
		r.digest = g.Store(repo, g.describe(repo, age))
	}
	g.Tag(repo+":"+tag, r.digest, age)
	return r
}

// describe returns an image that shares one layer across the cluster and one inside its stream, and mostly has its own.
func (g *generator) describe(repo string, age time.Duration) sandbox.Image {
	layers := []sandbox.Layer{{Name: fmt.Sprint("base ", g.random.IntN(4))}, {Name: fmt.Sprint(repo, g.random.IntN(4)), Size: 3 * mebibyte}}
	if !g.oneIn(5) {
		layers = append(layers, sandbox.Layer{Name: fmt.Sprint(g.random.Uint64()), Size: 1 + g.random.Int64N(50*mebibyte)})
	}
	if g.oneIn(10) {
		layers = append(layers, layers[0])
	}
	return sandbox.Image{Age: age, Layers: layers}
}
