package leftovers

import (
	"strings"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/model"
)

// streamID returns the stream that a stream or a tag belongs to.
func streamID(id model.ObjectID) model.ObjectID {
	id.Kind = "ImageStream"
	id.Name, _, _ = strings.Cut(id.Name, ":")
	return id
}

// streamOfTag returns the leftover stream that n is a tag of, or nil.
func (g *graph) streamOfTag(n *node) *node {
	if stream := g.byID[streamID(n.ObjectID)]; kinds.Of(n.ObjectID).StreamTag && stream != nil && stream.dropped != nil {
		return stream
	}
	return nil
}

// leftoverTags groups the leftover tags by stream.
func (g *graph) leftoverTags() map[model.ObjectID][]*node {
	tags := map[model.ObjectID][]*node{}
	for _, n := range g.leftovers {
		if kinds.Of(n.ObjectID).StreamTag {
			tags[streamID(n.ObjectID)] = append(tags[streamID(n.ObjectID)], n)
		}
	}
	return tags
}

// used returns what a user needs when it names id; some may be nil. An image
// needs its tag, its stream and the stream's Namespace. With no tag named, as
// in a pull by digest, it may need any tag.
func (g *graph) used(user *node, id model.ObjectID, tags map[model.ObjectID][]*node) []*node {
	if !isStream(id) && !kinds.Of(id).StreamTag {
		return []*node{g.byID[id]}
	}
	stream := g.byID[streamID(id)]
	needs := []*node{stream}
	for _, tag := range tags[streamID(id)] {
		if isStream(id) || tag.Name == id.Name {
			needs = append(needs, tag)
		}
	}
	if stream != nil && !stream.gone && user.Namespace != id.Namespace {
		needs = append(needs, g.byID[model.ObjectID{Kind: "Namespace", Name: id.Namespace}])
	}
	return needs
}
