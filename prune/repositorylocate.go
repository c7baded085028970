package prune

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// repositoriesAt returns the repositories of any registry that spec may name, whatever its host.
func (l locator) repositoriesAt(spec model.ImageRef) []candidate {
	var candidates []candidate
	add := func(path string, byChance bool) {
		if s := l.catalog.byName[model.RepositoryName(path)]; s != nil {
			candidates = append(candidates, candidate{stream: s, fallback: true, publicHost: byChance})
		}
	}
	own, _ := l.catalog.snapshot.Cluster.Registry()
	add(spec.Path, spec.Host != own && (spec.Host == "" || isPublic(spec.Host)))
	if spec.Host != "" {
		// A mirror may keep each source's host as the start of the path.
		add(spec.Repository(), true)
	} else if _, rest, ok := strings.Cut(spec.Path, "/"); ok {
		// The host has no dot, or is what is left of $registry or ${HOST}:5000.
		add(rest, true)
	}
	if (spec.Host == "" || spec.Host == "docker.io") && !strings.Contains(spec.Path, "/") {
		add("library/"+spec.Path, true)
	}
	return candidates
}

// mentionMirrored mentions all that is in a repository that a mirror set points at.
func (r *resolver) mentionMirrored() {
	if r.catalog.registry == nil {
		return
	}
	var refs []*model.Reference
	for _, mirror := range r.catalog.snapshot.Mirrors {
		for _, target := range mirror.Mirrors {
			refs = append(refs, &model.Reference{User: &model.User{ObjectID: mirror.Set}, Field: "mirrors", Text: target, Form: model.WholeStream, Strength: model.Mentioned})
		}
	}
	// One mention is enough, and a disconnected cluster has hundreds of mirrors.
	mentioner := map[model.StreamName]*model.Reference{}
	for _, s := range r.catalog.streams {
		if i := slices.IndexFunc(refs, func(ref *model.Reference) bool { return mirrorsTo(ref.Text, s.Name) }); i >= 0 {
			mentioner[s.Name] = refs[i]
		}
	}
	for e := Entry(0); len(mentioner) > 0 && int(e) < len(r.catalog.entries); e++ {
		for _, repository := range r.catalog.repositoriesOf(e) {
			if ref := mentioner[repository]; ref != nil {
				r.holds = append(r.holds, hold{ref: ref, via: mirroredRepository, entry: e})
			}
		}
	}
}

var mirroredRepository = &route{step: "the repository is a mirror, and upgrades and operators need images that no pod runs"}

// mirrorsTo reports whether a mirror's target is the repository or above it, whatever its host.
func mirrorsTo(target string, repository model.StreamName) bool {
	_, prefix, _ := strings.Cut(strings.TrimSuffix(target, "/"), "/")
	_, below := belowSource(repository.String(), prefix)
	return prefix == "" || below
}

// NamedManifests returns the manifests that the references of a registry's
// snapshot name by digest. It needs only the names of the snapshot's Streams.
func NamedManifests(snapshot *model.Snapshot) map[model.ManifestRef]bool {
	c := &catalog{snapshot: snapshot, repositories: repositories{registry: snapshot.Registry}}
	c.addStreams()
	l, named := newLocator(c), map[model.ManifestRef]bool{}
	for _, ref := range snapshot.References {
		if !strings.Contains(ref.Text, "sha") || ref.Strength == model.Record {
			continue
		}
		for _, spec := range slices.AppendSeq(parsed(ref.Text), model.FindImageRefs(ref.Text)) {
			if spec.Digest.IsZero() {
				continue
			}
			for _, c := range l.remote(spec) {
				named[model.ManifestRef{Repository: c.stream.Name, Digest: spec.Digest}] = true
			}
			// A digest alone may be in any repository. In a pod's status it is a config's.
			for i := 0; spec.Path == "" && ref.Form == model.PullSpec && i < len(c.streams); i++ {
				named[model.ManifestRef{Repository: c.streams[i].Name, Digest: spec.Digest}] = true
			}
		}
	}
	return named
}

func parsed(text string) []model.ImageRef {
	if spec, err := model.ParseImageRef(strings.TrimSpace(text)); err == nil {
		return []model.ImageRef{spec}
	}
	return nil
}

// FindRepository is Find for each reading of a target in any registry.
func (r *Review) FindRepository(targets []model.Target) []Entry {
	var found []Entry
	for _, target := range targets {
		found = append(found, r.Find(target)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// targetsOf returns what a pin may name, and nothing if it does not parse.
func (c *catalog) targetsOf(pin model.Pin) []model.Target {
	if c.registry != nil {
		if targets, err := pin.RepositoryTargets(); err == nil {
			return targets
		}
	} else if target, err := pin.Target(); err == nil {
		return []model.Target{target}
	}
	return nil
}
