package journal

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Manifest is work on a manifest of any registry, with all that is needed to undo it.
type Manifest struct {
	model.ManifestWork
	MediaType string `json:"mediaType"`
	Content   []byte `json:"content"`
}

// UnfinishedManifests returns the work of the runs that did not finish.
func (l *Log) UnfinishedManifests() []Manifest { return l.Manifests[l.finishedManifests:] }

// wellFormed guards the names that become part of a request's path.
func (m *Manifest) wellFormed() bool {
	_, err := model.ParseRepository(m.Repository.String())
	return err == nil && model.DigestOf(m.Content) == m.Digest && !slices.ContainsFunc(m.Tags, func(tag string) bool { return !model.IsTag(tag) })
}
