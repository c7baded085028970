// Package streams edits the tags of an image stream, and sends all else back as the server gave it.
package streams

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// Get is kube.Client.GetStream.
func Get(ctx context.Context, c *api.Client, name model.StreamName) (model.StreamCopy, error) {
	reply, err := c.Read(ctx, api.Request{Path: api.Streams.Path(name.Namespace, name.Name)})
	if err != nil {
		return model.StreamCopy{}, fmt.Errorf("cannot read the stream %s: %w", name, err)
	}
	return copyOfStream(name, reply.Body)
}

func copyOfStream(name model.StreamName, document []byte) (model.StreamCopy, error) {
	var parts struct {
		Metadata struct{ ResourceVersion string }
		Spec     struct{ Tags []json.RawMessage }
	}
	stream, err := decodeStream(document)
	err = errors.Join(err, json.Unmarshal(document, &parts))
	if err != nil {
		return model.StreamCopy{}, fmt.Errorf("cannot decode the stream %s: %w", name, err)
	}
	// A write with no version would overwrite a push that has just landed.
	if stream.Name != name || parts.Metadata.ResourceVersion == "" {
		return model.StreamCopy{}, fmt.Errorf("the server's reply is not the stream %s with its resourceVersion", name)
	}
	tags := tagsByName(stream.Tags)
	for _, entry := range parts.Spec.Tags {
		if spec := tags[specTagName(entry)].Spec; spec != nil {
			spec.Document = entry
		}
	}
	return model.StreamCopy{Stream: stream, Document: document}, nil
}

func tagsByName(tags []model.Tag) map[string]model.Tag {
	byName := make(map[string]model.Tag, len(tags))
	for _, tag := range tags {
		byName[tag.Name] = tag
	}
	return byName
}

// rawObject is a JSON object whose fields pass through whether we know them or not.
type rawObject map[string]json.RawMessage

// get leaves into as it is when the field is absent.
func (o rawObject) get(field string, into any) error {
	if o[field] == nil {
		return nil
	}
	return json.Unmarshal(o[field], into)
}

func (o rawObject) set(field string, value any) (err error) {
	o[field], err = json.Marshal(value)
	return err
}

// withTags returns the document with spec.tags or status.tags replaced by what edit makes of it.
func withTags[Entry any](document []byte, part string, edit func([]Entry) ([]Entry, error)) ([]byte, error) {
	var (
		root, section rawObject
		entries       []Entry
	)
	if err := json.Unmarshal(document, &root); err != nil {
		return nil, err
	}
	if err := root.get(part, &section); err != nil {
		return nil, err
	}
	if err := section.get("tags", &entries); err != nil {
		return nil, err
	}
	entries, err := edit(entries)
	if err != nil {
		return nil, err
	}
	if section == nil {
		section = rawObject{}
	}
	if err := errors.Join(section.set("tags", entries), root.set(part, section)); err != nil {
		return nil, err
	}
	return json.Marshal(root)
}

// putStream makes one attempt. The document's resourceVersion makes it fail
// with model.ErrConflict if the stream has changed.
func putStream(ctx context.Context, c *api.Client, name model.StreamName, subresource string, document []byte) (model.StreamCopy, error) {
	path := api.Streams.Path(name.Namespace, name.Name) + subresource
	reply, err := c.Send(ctx, api.Request{Method: http.MethodPut, Path: path, Body: document})
	if err != nil {
		return model.StreamCopy{}, err
	}
	written, err := copyOfStream(name, reply.Body)
	if err != nil {
		return model.StreamCopy{}, &model.TransientError{Err: err} // the write may have been applied
	}
	return written, nil
}

// decodeStream reads one ImageStream from JSON.
func decodeStream(document []byte) (model.Stream, error) {
	object, err := new(wire.Tree).JSON(document, extract.StreamSchema)
	if err != nil {
		return model.Stream{}, err
	}
	return new(extract.Streams).Read(object)
}
