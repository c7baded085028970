package extract

import (
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// labelsField decodes only the labels that are shown. It takes a value of any
// type, since a label must never make an Image unreadable.
func labelsField() wire.Field {
	var labels []wire.Field
	for _, name := range model.ProvenanceLabels() {
		labels = append(labels, wire.Embedded(0, name))
	}
	return wire.Embedded(0, "Config", wire.Embedded(0, "Labels", labels...))
}

// provenances stores what labels say in little memory: images share their source
// and base, and the rest is cut from slabs. The zero value is ready for use.
type provenances struct {
	shared sharedStrings
	own    stringSlab
	all    slab[model.Provenance]
}

// read returns nil for an image whose labels say nothing.
func (s *provenances) read(labels wire.Value) *model.Provenance {
	if labels.Len() == 0 {
		return nil
	}
	p := model.ProvenanceOf(func(name string) string { return labels.Get(name).String() })
	if p == (model.Provenance{}) {
		return nil
	}
	p.Commit, p.Message, p.Build = s.own.clone([]byte(p.Commit)), s.own.clone([]byte(p.Message)), s.own.clone([]byte(p.Build))
	p.Source, p.Base = s.shared.of([]byte(p.Source)), s.shared.of([]byte(p.Base))
	return &s.all.clone([]model.Provenance{p})[0]
}
