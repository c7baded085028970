package prune

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// candidate is a stream that a reference may lead to.
type candidate struct {
	stream *stream
	via    string // empty when the reference names the stream itself
	// fallback is set when a pull that fails here is tried elsewhere.
	fallback bool
	// publicHost is set when the pull goes to a public registry, whose path matches by chance.
	publicHost bool
}

// locator finds the streams behind a name.
type locator struct {
	catalog    *catalog
	byBareName map[string][]*stream
	hosts      map[string]bool
}

const serviceHost = "image-registry.openshift-image-registry.svc"

func newLocator(c *catalog) locator {
	l := locator{c, map[string][]*stream{}, map[string]bool{serviceHost + ":5000": true, serviceHost + ".cluster.local:5000": true}}
	for i := range c.streams {
		s := &c.streams[i]
		l.byBareName[s.Name.Name] = append(l.byBareName[s.Name.Name], s)
		l.hosts[s.InternalHost], l.hosts[s.PublicHost] = true, true
	}
	delete(l.hosts, "")
	return l
}

// lookupNamespace is empty when the namespace is unknown until the user is used.
func lookupNamespace(ref *model.Reference) string {
	if ref.Namespace != "" || ref.User.Kind == "Template" {
		return ref.Namespace
	}
	return ref.User.Namespace
}

// named returns the streams that a bare name may mean to a reference.
func (l locator) named(ref *model.Reference, name string) []*stream {
	namespace := lookupNamespace(ref)
	if namespace == "" {
		return l.byBareName[name]
	}
	if s := l.catalog.byName[model.StreamName{Namespace: namespace, Name: name}]; s != nil {
		return []*stream{s}
	}
	return nil
}

// candidates returns every stream that a pull of spec may reach.
func (l locator) candidates(ref *model.Reference, spec model.ImageRef) []candidate {
	candidates := l.remote(spec)
	short := spec.Host == "" && !strings.Contains(spec.Path, "/")
	if !short && !ref.User.ResolveNames || l.catalog.registry != nil {
		return candidates
	}
	for _, s := range l.named(ref, path.Base(spec.Path)) {
		switch {
		case len(candidates) > 0 && candidates[0].stream == s:
			candidates[0].publicHost = false
		case ref.User.ResolveNames:
			candidates = append(candidates, candidate{stream: s, via: "the resolve-names annotation leads it to " + s.Name.String(), fallback: true})
		case s.LocalLookup:
			candidates = append(candidates, candidate{stream: s, via: "lookupPolicy.local leads the short name to " + s.Name.String()})
		case ref.Strength != model.InUse:
			// An unknown kind may read the name as an image stream tag.
			candidates = append(candidates, candidate{stream: s, via: "it may be short for " + s.Name.String(), fallback: true})
		}
	}
	return candidates
}

// remote returns the streams that spec reaches by its path or through a mirror.
// The host is ignored, because hand-made routes are listed nowhere.
func (l locator) remote(spec model.ImageRef) []candidate {
	var candidates []candidate
	if l.catalog.registry != nil {
		candidates = l.repositoriesAt(spec)
	} else if s := l.streamAt(spec); s != nil {
		candidates = append(candidates, candidate{stream: s, fallback: !l.hosts[spec.Host], publicHost: isPublic(spec.Host)})
	}
	for _, mirror := range l.catalog.snapshot.Mirrors {
		if mirror.ByTag != spec.Digest.IsZero() {
			continue
		}
		// Nodes use only the most specific source, but that can change at any time.
		for _, repository := range qualified(spec) {
			candidates = l.appendMirrored(candidates, mirror, repository)
		}
	}
	return candidates
}

func isPublic(host string) bool {
	return slices.Contains([]string{
		"docker.io", "quay.io", "ghcr.io", "gcr.io", "public.ecr.aws", "mcr.microsoft.com", "registry.k8s.io",
		"registry.gitlab.com", "registry.redhat.io", "registry.access.redhat.com", "registry.connect.redhat.com",
	}, host)
}

func (l locator) streamAt(spec model.ImageRef) *stream {
	if spec.Host == "" && strings.Count(spec.Path, "/") == 2 {
		// The host has no dot, or is what is left of $registry or ${HOST}:5000.
		_, spec.Path, _ = strings.Cut(spec.Path, "/")
	}
	name, _ := spec.Stream()
	return l.catalog.byName[name]
}

func (l locator) appendMirrored(candidates []candidate, mirror model.Mirror, repository string) []candidate {
	rest, ok := belowSource(repository, mirror.Source)
	if !ok {
		return candidates
	}
	for _, target := range mirror.Mirrors {
		_, mirrored, _ := strings.Cut(strings.TrimSuffix(target, "/")+rest, "/")
		s := l.catalog.byName[model.RepositoryName(mirrored)]
		if l.catalog.registry == nil {
			s = l.streamAt(model.ImageRef{Path: mirrored})
		}
		if s != nil {
			candidates = append(candidates, candidate{stream: s, via: fmt.Sprintf("%s mirrors %s to %s", mirror.Set, mirror.Source, target), fallback: true})
		}
	}
	return candidates
}

// qualified returns the repositories that a node tries for a name.
func qualified(spec model.ImageRef) []string {
	host := cmp.Or(spec.Host, "docker.io")
	repositories := []string{host + "/" + spec.Path}
	if host == "docker.io" && !strings.Contains(spec.Path, "/") {
		repositories = append(repositories, "docker.io/library/"+spec.Path)
	}
	if spec.Host == "" {
		repositories = append(repositories, "registry.access.redhat.com/"+spec.Path)
	}
	return repositories
}

// belowSource returns what is left of a repository after a mirror's source.
func belowSource(repository, source string) (rest string, ok bool) {
	if domain, wildcard := strings.CutPrefix(source, "*"); wildcard {
		host, _, _ := strings.Cut(repository, "/")
		name, _, _ := strings.Cut(host, ":")
		return repository[len(host):], strings.HasSuffix(name, domain)
	}
	rest, ok = strings.CutPrefix(repository, strings.TrimSuffix(source, "/"))
	return rest, ok && (rest == "" || rest[0] == '/')
}
