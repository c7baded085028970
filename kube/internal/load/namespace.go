package load

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// limitToNamespace leaves out of a plan whatever lies outside every namespace.
func (p *Plan) limitToNamespace() {
	p.Kinds = slices.DeleteFunc(p.Kinds, func(r api.Resource) bool { return !r.Namespaced })
}

// readNamespace reads the streams of one namespace, and their images as far as
// the streams tell of them. Image objects belong to the whole cluster.
func (l *loader) readNamespace(ctx context.Context) error {
	if err := l.listStreams(ctx, nil); err != nil {
		return fmt.Errorf("cannot review %s: listing its %s %s", l.scan.Namespace, api.Streams, l.problem(err))
	}
	if err := l.readLayers(ctx); err != nil {
		return err
	}
	l.report(model.KindStatus{Resource: api.Streams.String(), State: model.KindRead, Objects: len(l.snapshot.Streams)})
	return nil
}

// warnOfNamespace says what a review of one namespace cannot know.
func (l *loader) warnOfNamespace() {
	l.warn("only " + l.scan.Namespace + " was read, and other namespaces were not checked: they may use an image that is marked for deletion, or share its layers")
	if len(l.snapshot.Streams) == 0 {
		l.warn(l.scan.Namespace + " has no image streams: check the name")
	}
	var forbidden []string
	for _, kind := range l.snapshot.Kinds {
		if kind.State == model.KindSkipped && kind.Problem != "" {
			forbidden = append(forbidden, kind.Resource)
		}
	}
	const shown = 3
	if slices.Sort(forbidden); len(forbidden) > shown {
		forbidden = append(forbidden[:shown], fmt.Sprintf("and %d more", len(forbidden)-shown))
	}
	if len(forbidden) > 0 {
		l.warn("some kinds were not checked, because you may not list them: " + strings.Join(forbidden, ", "))
	}
}
