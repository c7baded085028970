package images

import (
	"cmp"
	"context"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// streamOf returns the stream that a row is, or is in. A namespace has none.
func (r *reviewer) streamOf(id int) (_ model.StreamName, ok bool) {
	switch {
	case id == sharedRow:
		return model.StreamName{}, false
	case r.listed.entries:
		return r.review.Row(prune.Entry(id)).Stream, true
	}
	g := r.review.Group(prune.Group(id))
	return r.review.Row(g.First).Stream, g.Parent != prune.Cluster && !g.Untagged
}

// pullSpec prefers the registry's public host, which works from outside the cluster too.
func (r *reviewer) pullSpec(id int) string {
	name, ok := r.streamOf(id)
	if !ok {
		return r.review.Group(prune.Group(id)).Name
	}
	spec, streams := name.String(), r.review.Snapshot().Streams
	if host, ok := r.review.Snapshot().Cluster.Registry(); ok {
		spec = host + "/" + spec
	} else if i := slices.IndexFunc(streams, func(s model.Stream) bool { return s.Name == name }); i >= 0 {
		if host := cmp.Or(streams[i].PublicHost, streams[i].InternalHost); host != "" {
			spec = host + "/" + spec
		}
	}
	if !r.listed.entries {
		return spec
	}
	switch row := r.review.Row(prune.Entry(id)); {
	case row.Tag == "": // no repository serves it
		return row.Digest.String()
	case row.Digest.IsZero():
		return spec + ":" + row.Tag
	default:
		return spec + "@" + row.Digest.String()
	}
}

func (r *reviewer) copyRow(id int) {
	if id == sharedRow {
		r.app.Tell("This row has no name to copy.")
		return
	}
	r.app.Copy(r.pullSpec(id))
}

// showYAML shows a revision's Image, or a stream's ImageStream.
func (r *reviewer) showYAML(id int) {
	stream, ok := r.streamOf(id)
	if !ok {
		r.app.Tell("Y shows the YAML of a stream or of a revision's image.")
		return
	}
	object := model.ObjectID{Kind: "ImageStream", Namespace: stream.Namespace, Name: stream.Name}
	if r.listed.entries && !r.review.Row(prune.Entry(id)).Digest.IsZero() {
		object = model.ObjectID{Kind: "Image", Name: r.review.Row(prune.Entry(id)).Digest.String()}
	}
	r.app.ShowYAML(object.String(), func(ctx context.Context) ([]byte, error) { return r.config.YAML(ctx, object) })
}
