package api

import (
	"context"

	"github.com/prune-review/prune-review/kube/internal/wire"
)

// Visitor says what to do with the objects of a list.
type Visitor struct {
	// Schema names the wanted fields. With none, the list is read whole, as JSON.
	Schema wire.Schema
	// Start is called before the first object, and again if the list starts over.
	Start func()
	Each  func(wire.Value) error
	// Paged is called after each page, with the objects so far and those to come.
	Paged func(objects, remaining int)
}

// List decodes a list as it arrives, and returns its resourceVersion.
func (c *Client) List(ctx context.Context, q Query, list Visitor) (version string, err error) {
	var tree wire.Tree
	var objects int
	q.protobuf = list.Schema != nil
	err = c.listPages(ctx, q, func(reply Reply, first bool) (pageInfo, error) {
		if first {
			objects = 0
			list.Start()
		}
		decode := tree.JSONList
		if reply.isProtobuf() {
			decode = tree.ProtobufList
		}
		page, err := decode(reply.Body, list.Schema, list.Each)
		if err != nil {
			return pageInfo{}, err
		}
		if first {
			version = page.Version
		}
		objects += page.Items
		list.Paged(objects, page.Remaining)
		return pageInfo{items: page.Items, next: page.Next}, nil
	})
	return version, err
}

func (r Reply) Decode(tree *wire.Tree, schema wire.Schema) (wire.Value, error) {
	if r.isProtobuf() {
		return tree.Protobuf(r.Body, schema)
	}
	return tree.JSON(r.Body, schema)
}
