package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/prune-review/prune-review/model"
)

// GetStream reads a stream's whole document, from which a write can start.
func (c *Client) GetStream(ctx context.Context, name model.StreamName) (model.StreamCopy, error) {
	reply, err := c.read(ctx, apiRequest{path: streamsResource.path(name.Namespace, name.Name)})
	if err != nil {
		return model.StreamCopy{}, fmt.Errorf("cannot read the stream %s: %w", name, err)
	}
	return copyOfStream(name, reply.body)
}

func copyOfStream(name model.StreamName, document []byte) (model.StreamCopy, error) {
	var parts struct {
		Metadata struct{ ResourceVersion string }
		Spec     struct{ Tags []json.RawMessage }
	}
	stream, err := decodeStream(document)
	if err = errors.Join(err, json.Unmarshal(document, &parts)); err != nil {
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
func (c *Client) putStream(ctx context.Context, name model.StreamName, subresource string, document []byte) (model.StreamCopy, error) {
	path := streamsResource.path(name.Namespace, name.Name) + subresource
	reply, err := c.send(ctx, apiRequest{method: http.MethodPut, path: path, body: document})
	if err != nil {
		return model.StreamCopy{}, err
	}
	written, err := copyOfStream(name, reply.body)
	if err != nil {
		return model.StreamCopy{}, &model.TransientError{Err: err} // the write may have been applied
	}
	return written, nil
}
