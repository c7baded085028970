package inventory

import (
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// assemble turns the repositories, in the order of the snapshot's Streams, into its content.
func (r *Reader) assemble(snapshot *model.Snapshot, all []*repository) {
	registry := snapshot.Registry
	registry.Untagged, registry.Subjects, registry.Unread = map[model.StreamName][]model.Digest{}, map[model.Digest]model.Digest{}, map[model.StreamName]string{}
	positions := make(map[model.Digest]int32, len(r.manifests))
	snapshot.Images, snapshot.Blobs = make([]model.Image, 0, len(r.manifests)), r.blobs.Clone()
	undated := map[model.Digest]bool{}
	for i, repo := range all {
		pushed := repo.pushTimes()
		for digest := range repo.members {
			if _, known := positions[digest]; !known {
				positions[digest] = int32(len(snapshot.Images))
				r.addImage(snapshot, repo.name, digest)
			}
			if image := &snapshot.Images[positions[digest]]; pushed[digest].After(image.Created) {
				image.Created = pushed[digest]
			}
		}
		snapshot.Streams[i].Tags = repo.tags()
		for _, digest := range r.untaggedIn(repo) {
			registry.Untagged[repo.name] = append(registry.Untagged[repo.name], digest)
			undated[digest] = undated[digest] || pushed[digest].IsZero()
		}
		if repo.unread != "" {
			registry.Unread[repo.name] = repo.unread
			snapshot.Warnings = append(snapshot.Warnings, fmt.Sprintf("the repository %s loses nothing, because it could not be read whole: %s", repo.name, repo.unread))
		}
	}
	// An untagged manifest is as new as its newest copy, so one copy of unknown age hides that.
	for digest, unknown := range undated {
		if unknown {
			snapshot.Images[positions[digest]].Created = time.Time{}
		}
	}
	slices.SortFunc(snapshot.Images, func(a, b model.Image) int { return a.Digest.Compare(b.Digest) })
}

func (r *Reader) addImage(snapshot *model.Snapshot, origin model.StreamName, digest model.Digest) {
	m := r.manifests[digest]
	snapshot.Images = append(snapshot.Images, model.Image{
		Digest: digest, Origin: origin, Managed: true, Size: m.size, Config: m.config, Blobs: m.blobs, Children: m.children, Provenance: m.provenance,
	})
	if !m.subject.IsZero() {
		snapshot.Registry.Subjects[digest] = m.subject
	}
}

// pushTimes returns the latest push of each manifest, as far as the registry tells.
func (repo *repository) pushTimes() map[model.Digest]time.Time {
	times := map[model.Digest]time.Time{}
	note := func(revisions ...model.Revision) {
		for _, revision := range revisions {
			if revision.Created.After(times[revision.Digest]) {
				times[revision.Digest] = revision.Created
			}
		}
	}
	note(repo.Manifests...)
	for _, tag := range repo.Tags {
		note(model.Revision{Digest: tag.Digest, Created: tag.Pushed})
		note(tag.Earlier...)
	}
	return times
}

func (repo *repository) tags() []model.Tag {
	tags := make([]model.Tag, 0, len(repo.Tags))
	for _, tag := range repo.Tags {
		if repo.members[tag.Digest] {
			tags = append(tags, repo.withHistory(tag))
		}
	}
	return tags
}

// withHistory lists each manifest of a tag once. An earlier one with no time counts as untagged instead.
func (repo *repository) withHistory(listed repos.Tag) model.Tag {
	tag := model.Tag{Name: listed.Name, Immutable: listed.Immutable, Revisions: []model.Revision{{Digest: listed.Digest, Created: listed.Pushed}}}
	if listed.Pushed.IsZero() {
		tag.Age = model.AgeUnknown
	}
	for _, earlier := range listed.Earlier {
		repeated := slices.ContainsFunc(tag.Revisions, func(r model.Revision) bool { return r.Digest == earlier.Digest })
		if repo.members[earlier.Digest] && !repeated && !earlier.Created.IsZero() {
			tag.Revisions = append(tag.Revisions, earlier)
		}
	}
	return tag
}

// untaggedIn returns the members that no revision and no index of the repository lists.
func (r *Reader) untaggedIn(repo *repository) (untagged []model.Digest) {
	listed := make(map[model.Digest]bool, len(repo.members))
	for _, tag := range repo.Tags {
		listed[tag.Digest] = true
		for _, earlier := range tag.Earlier {
			listed[earlier.Digest] = listed[earlier.Digest] || !earlier.Created.IsZero()
		}
	}
	for digest := range repo.members {
		for _, child := range r.manifests[digest].children {
			listed[child.Digest] = true
		}
	}
	for digest := range repo.members {
		if !listed[digest] {
			untagged = append(untagged, digest)
		}
	}
	slices.SortFunc(untagged, model.Digest.Compare)
	return untagged
}
