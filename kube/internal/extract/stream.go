package extract

import (
	"bytes"
	"errors"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// Streams reads ImageStream objects, which share their strings. The zero value
// is ready for use.
type Streams struct{ strings sharedStrings }

// Read takes an object decoded by StreamSchema.
func (r *Streams) Read(object wire.Value) (model.Stream, error) {
	meta, spec, status := object.Get("metadata"), object.Get("spec"), object.Get("status")
	stream := model.Stream{
		Name:        model.StreamName{Namespace: r.strings.of(meta.Get("namespace").Bytes()), Name: meta.Get("name").String()},
		UID:         meta.Get("uid").String(),
		Created:     meta.Get("creationTimestamp").Time(),
		LocalLookup: spec.Get("lookupPolicy", "local").Bool(),
		Keep:        meta.Get("annotations", model.KeepAnnotation).String(),
		PublicHost:  r.host(status.Get("publicDockerImageRepository")),
	}
	if stream.Name.Namespace == "" || stream.Name.Name == "" {
		return model.Stream{}, errors.New("an image stream lacks its name or its namespace")
	}
	if repository := status.Get("dockerImageRepository"); !bytes.Equal(repository.Bytes(), spec.Get("dockerImageRepository").Bytes()) {
		stream.InternalHost = r.host(repository)
	}
	stream.Tags = r.tags(spec.Get("tags"), status.Get("tags"))
	return stream, nil
}

func (r *Streams) host(repository wire.Value) string {
	host, _, _ := bytes.Cut(repository.Bytes(), []byte("/"))
	return r.strings.of(host)
}

func (r *Streams) tags(spec, status wire.Value) []model.Tag {
	size := max(spec.Len(), status.Len())
	if size == 0 {
		return nil
	}
	tags, positions := make([]model.Tag, 0, size), make(map[string]int, size)
	named := func(name wire.Value) *model.Tag {
		i, known := positions[string(name.Bytes())]
		if !known {
			i, tags = len(tags), append(tags, model.Tag{Name: name.String()})
			positions[tags[i].Name] = i
		}
		return &tags[i]
	}
	for history := range status.Children() {
		tag := named(history.Get("tag"))
		tag.Revisions = r.appendRevisions(tag.Revisions, history.Get("items"))
	}
	for entry := range spec.Children() {
		from := entry.Get("from")
		named(entry.Get("name")).Spec = &model.SpecTag{
			Kind:      model.SourceKind(r.strings.of(from.Get("kind").Bytes())),
			Namespace: r.strings.of(from.Get("namespace").Bytes()),
			From:      from.Get("name").String(),
			Reference: entry.Get("reference").Bool(),
			Scheduled: entry.Get("importPolicy", "scheduled").Bool(),
		}
	}
	return tags
}

func (r *Streams) appendRevisions(revisions []model.Revision, items wire.Value) []model.Revision {
	if revisions == nil && items.Len() > 0 {
		revisions = make([]model.Revision, 0, items.Len())
	}
	for item := range items.Children() {
		revision := model.Revision{Created: item.Get("created").Time(), Generation: item.Get("generation").Int()}
		image, source := item.Get("image").Bytes(), item.Get("dockerImageReference").Bytes()
		// What is no digest can name no Image, so it is kept like a reference tag.
		if digest, err := model.ParseDigest(image); err == nil {
			revision.Digest = digest
			if start, ok := bytes.CutSuffix(source, image); ok && bytes.HasSuffix(start, []byte("@")) {
				source = start
			}
		}
		revision.Source = r.strings.of(source)
		revisions = append(revisions, revision)
	}
	return revisions
}
