package inventory

import (
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Learn reads a manifest that only a journal still has.
func (r *Reader) Learn(content []byte) error {
	_, err := r.add(model.DigestOf(content), content)
	return err
}

// AsBefore returns a copy of a snapshot as it would be if the work, whose
// manifests have been read, had not been done. A reference to what is gone leads
// nowhere, so only this shows who needs it. A tag that has moved keeps its new manifest.
func (r *Reader) AsBefore(snapshot *model.Snapshot, done []model.ManifestWork) *model.Snapshot {
	if len(done) == 0 {
		return snapshot
	}
	before, registry := *snapshot, *snapshot.Registry
	before.Registry, before.Blobs = &registry, r.blobs.Clone()
	before.Streams, before.Images = slices.Clone(snapshot.Streams), slices.Clip(snapshot.Images)
	registry.Untagged, registry.Subjects = maps.Clone(registry.Untagged), maps.Clone(registry.Subjects)
	present, byRepository := map[model.Digest]bool{}, map[model.StreamName][]model.ManifestWork{}
	for _, image := range before.Images {
		present[image.Digest] = true
	}
	for _, work := range done {
		byRepository[work.Repository] = append(byRepository[work.Repository], work)
	}
	for name := range byRepository {
		// A catalog may drop a repository with its last manifest.
		if !slices.ContainsFunc(before.Streams, func(s model.Stream) bool { return s.Name == name }) {
			before.Streams = append(before.Streams, model.Stream{Name: name})
		}
	}
	for i := range before.Streams {
		s := &before.Streams[i]
		families := map[model.Digest]bool{}
		for _, work := range byRepository[s.Name] {
			r.addFamily(families, work.Digest)
		}
		for digest := range families {
			if !present[digest] && r.manifests[digest] != nil {
				present[digest] = true
				r.addImage(&before, s.Name, digest)
			}
		}
		if work := byRepository[s.Name]; len(work) > 0 {
			s.Tags = tagsBefore(s.Tags, work)
			registry.Untagged[s.Name] = r.untaggedBefore(*s, registry.Untagged[s.Name], work)
		}
	}
	return &before
}

func tagsBefore(now []model.Tag, done []model.ManifestWork) []model.Tag {
	tags, positions := slices.Clone(now), map[string]int{}
	for i, tag := range now {
		positions[tag.Name] = i
	}
	for _, work := range done {
		for _, name := range work.Tags {
			if _, exists := positions[name]; !exists {
				positions[name] = len(tags)
				tags = append(tags, model.Tag{Name: name, Age: model.AgeUnknown, Revisions: []model.Revision{{Digest: work.Digest}}})
			}
		}
	}
	for _, work := range done {
		listsIt := func(r model.Revision) bool { return r.Digest == work.Digest }
		for _, name := range slices.Concat(work.Tags, work.Earlier) {
			if i, exists := positions[name]; exists && !work.Stays && !slices.ContainsFunc(tags[i].Revisions, listsIt) {
				tags[i].Revisions = append(slices.Clip(tags[i].Revisions), model.Revision{Digest: work.Digest})
			}
		}
	}
	return tags
}

func (r *Reader) untaggedBefore(s model.Stream, now []model.Digest, done []model.ManifestWork) []model.Digest {
	candidates, listed := slices.Clone(now), map[model.Digest]bool{}
	for _, work := range done {
		if !work.Stays {
			candidates = append(candidates, work.Digest)
		}
	}
	for _, tag := range s.Tags {
		for _, revision := range tag.Revisions {
			r.addFamily(listed, revision.Digest)
		}
	}
	for _, digest := range candidates {
		for _, child := range r.manifests[digest].children {
			r.addFamily(listed, child.Digest)
		}
	}
	slices.SortFunc(candidates, model.Digest.Compare)
	return slices.DeleteFunc(slices.Compact(candidates), func(digest model.Digest) bool { return listed[digest] })
}
