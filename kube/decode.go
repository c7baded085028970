package kube

import (
	"context"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// objectList says what to do with the objects of a list.
type objectList struct {
	// schema names the wanted fields. With none, the list is read whole, as JSON.
	schema wire.Schema
	// start is called before the first object, and again if the list starts over.
	start func()
	each  func(wire.Value) error
	// paged is called after each page, with the objects so far and those to come.
	paged func(objects, remaining int)
}

// listObjects decodes a list as it arrives, and returns its resourceVersion.
func (c *Client) listObjects(ctx context.Context, q listQuery, list objectList) (version string, err error) {
	var tree wire.Tree
	var objects int
	q.protobuf = list.schema != nil
	err = c.listPages(ctx, q, func(reply apiReply, first bool) (pageInfo, error) {
		if first {
			objects = 0
			list.start()
		}
		decode := tree.JSONList
		if reply.isProtobuf() {
			decode = tree.ProtobufList
		}
		page, err := decode(reply.body, list.schema, list.each)
		if err != nil {
			return pageInfo{}, err
		}
		if first {
			version = page.Version
		}
		objects += page.Items
		list.paged(objects, page.Remaining)
		return pageInfo{items: page.Items, next: page.Next}, nil
	})
	return version, err
}

func (r apiReply) decode(tree *wire.Tree, schema wire.Schema) (wire.Value, error) {
	if r.isProtobuf() {
		return tree.Protobuf(r.body, schema)
	}
	return tree.JSON(r.body, schema)
}

// decodeStream reads one ImageStream from JSON.
func decodeStream(document []byte) (model.Stream, error) {
	object, err := new(wire.Tree).JSON(document, extract.StreamSchema)
	if err != nil {
		return model.Stream{}, err
	}
	return new(extract.Streams).Read(object)
}
