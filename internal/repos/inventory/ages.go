package inventory

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

// dockerYear is when images began. An earlier time is a reproducible build's stand-in.
const dockerYear = 2013

// dateBySight gives each tag with no push time the time at which it was first seen.
func (r *Reader) dateBySight(snapshot *model.Snapshot) {
	for _, s := range snapshot.Streams {
		for i := range s.Tags {
			tag := &s.Tags[i]
			seen := r.seen.Repositories[s.Name].Tags[tag.Name]
			// What the very first review finds may be of any age.
			dated := !seen.After.IsZero() || seen.Seen.Before(r.started)
			if tag.Age != model.AgePushed && seen.Digest == tag.Revisions[0].Digest && dated && !seen.Seen.IsZero() {
				tag.Age, tag.Revisions[0].Created = model.AgeFirstSeen, earliest(seen.Seen, snapshot.Taken)
			}
		}
	}
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
func latest(times ...time.Time) time.Time   { return slices.MaxFunc(times, time.Time.Compare) }

// WithBuildTimes returns a copy of the last snapshot, in which some repositories are dated as by Options.AgeFromBuilt.
func (r *Reader) WithBuildTimes(ctx context.Context, snapshot *model.Snapshot, in func(model.StreamName) bool) (*model.Snapshot, error) {
	dated := *snapshot
	dated.Streams = slices.Clone(snapshot.Streams)
	for i := range dated.Streams {
		if s := &dated.Streams[i]; in(s.Name) {
			s.Tags = slices.Clone(s.Tags)
			for i := range s.Tags {
				s.Tags[i].Revisions = slices.Clone(s.Tags[i].Revisions)
			}
		}
	}
	return &dated, r.dateByBuild(ctx, &dated, in)
}

// dateByBuild gives each tag with no push time its image's build time.
func (r *Reader) dateByBuild(ctx context.Context, snapshot *model.Snapshot, in func(model.StreamName) bool) error {
	unpushed := func(yield func(model.StreamName, *model.Tag) bool) {
		for _, s := range snapshot.Streams {
			for i := range s.Tags {
				if s.Tags[i].Age != model.AgePushed && in(s.Name) && !yield(s.Name, &s.Tags[i]) {
					return
				}
			}
		}
	}
	var configs []model.ManifestRef
	wanted := map[*manifest]bool{}
	for name, tag := range unpushed {
		for _, digest := range r.platforms(tag.Revisions[0].Digest) {
			if m := r.manifests[digest]; m != nil && m.isImage && !m.configRead && !wanted[m] {
				wanted[m], configs = true, append(configs, model.ManifestRef{Repository: name, Digest: digest})
			}
		}
	}
	if err := pool.Each(ctx, r.pool, slices.Values(configs), func(ref model.ManifestRef) error { return r.readConfig(ctx, ref) }); err != nil {
		return err
	}
	for name, tag := range unpushed {
		head := &tag.Revisions[0]
		tag.Age, head.Created = model.AgeUnknown, time.Time{}
		if built := r.buildTime(head.Digest); !built.IsZero() {
			// An old image may have been pushed or tagged only yesterday.
			tag.Age, head.Created = model.AgeBuilt, earliest(latest(built, r.seen.Repositories[name].Tags[tag.Name].After), snapshot.Taken)
		}
	}
	return nil
}

// platforms returns the image itself, or the images of an index less its attestations.
func (r *Reader) platforms(digest model.Digest) (images []model.Digest) {
	m := r.manifests[digest]
	if m == nil || len(m.children) == 0 {
		return []model.Digest{digest}
	}
	for _, child := range m.children {
		if child.Platform != "unknown/unknown" && r.manifests[child.Digest] != nil {
			images = append(images, r.platforms(child.Digest)...)
		}
	}
	return images
}

// buildTime is that of the newest platform, and zero if that of any is unknown.
func (r *Reader) buildTime(digest model.Digest) (newest time.Time) {
	for _, platform := range r.platforms(digest) {
		m := r.manifests[platform]
		if m == nil || m.built.Year() < dockerYear || m.built.After(time.Now()) {
			return time.Time{}
		}
		newest = latest(newest, m.built)
	}
	return newest
}

// readConfig leaves the build time unknown if the config cannot be read. Only an outage is an error.
func (r *Reader) readConfig(ctx context.Context, ref model.ManifestRef) error {
	m := r.known(ref.Digest)
	content, err := r.cached(ctx, m.config, func() ([]byte, error) { return r.options.Adapter.Config(ctx, ref.Repository, m.config) })
	if isOutage(err) {
		return err
	}
	var config struct {
		Created time.Time
		Config  struct{ Labels map[string]string }
	}
	m.configRead = err == nil
	if err == nil && json.Unmarshal(content, &config) == nil {
		m.built = config.Created.UTC()
		if made := model.ProvenanceOf(func(name string) string { return config.Config.Labels[name] }); made != (model.Provenance{}) {
			m.provenance = &made
		}
	}
	return nil
}
