// Package kubeapi gets, lists and writes objects of any kind, as JSON. It is the one
// way for code outside kube to reach an object that kube has no method for.
//
// Each function makes one attempt. A failure that is worth another is a
// *model.TransientError; a refusal wraps model.ErrNotFound, ErrConflict or ErrForbidden.
package kubeapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Client is a *kube.Client, or a test's stand-in.
type Client interface {
	Call(ctx context.Context, method, path string, body []byte) ([]byte, error)
}

// Get reads the object at a path.
func Get[T any](ctx context.Context, c Client, path string) (T, error) {
	return call[T](ctx, c, http.MethodGet, path, nil)
}

// List reads a whole collection in one reply, so it is for small ones. The selector may be empty.
func List[T any](ctx context.Context, c Client, collection, labelSelector string) ([]T, error) {
	if labelSelector != "" {
		collection += "?labelSelector=" + url.QueryEscape(labelSelector)
	}
	list, err := Get[struct{ Items []T }](ctx, c, collection)
	return list.Items, err
}

// Create posts an object to a collection, and returns it as the server has it.
func Create[T any](ctx context.Context, c Client, collection string, object T) (T, error) {
	return write(ctx, c, http.MethodPost, collection, object)
}

// Update replaces an object, unless it has changed since its resourceVersion.
func Update[T any](ctx context.Context, c Client, path string, object T) (T, error) {
	return write(ctx, c, http.MethodPut, path, object)
}

// Patch applies a merge patch.
func Patch(ctx context.Context, c Client, path string, patch []byte) error {
	_, err := c.Call(ctx, http.MethodPatch, path, patch)
	return err
}

// Delete deletes an object, unless it has changed since it was read.
func Delete(ctx context.Context, c Client, path string, read metav1.ObjectMeta) error {
	// A path that lacks the name is that of the whole collection.
	if read.Name == "" || !strings.HasSuffix(path, "/"+read.Name) {
		return fmt.Errorf("cannot delete %s: it is not the path of the object %q", path, read.Name)
	}
	options, err := json.Marshal(metav1.DeleteOptions{
		TypeMeta:      metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions: &metav1.Preconditions{UID: &read.UID, ResourceVersion: &read.ResourceVersion},
	})
	if err == nil {
		_, err = c.Call(ctx, http.MethodDelete, path, options)
	}
	return err
}

func write[T any](ctx context.Context, c Client, method, path string, object T) (T, error) {
	body, err := json.Marshal(object)
	if err != nil {
		return object, err
	}
	return call[T](ctx, c, method, path, body)
}

func call[T any](ctx context.Context, c Client, method, path string, body []byte) (reply T, err error) {
	data, err := c.Call(ctx, method, path, body)
	if err != nil {
		return reply, err
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		return reply, fmt.Errorf("cannot decode the reply for %s: %w", path, err)
	}
	return reply, nil
}
