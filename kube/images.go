package kube

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// DeleteImage deletes an Image object, in one attempt. It fails with
// model.ErrConflict if the digest has been pushed anew since uid was read, and
// with model.ErrNotFound if the Image is gone.
func (c *Client) DeleteImage(ctx context.Context, digest model.Digest, uid string) error {
	// With no name, the path would be that of every Image.
	if digest.IsZero() || uid == "" {
		return errors.New("an Image is deleted only by its digest and its UID")
	}
	options := metav1.NewPreconditionDeleteOptions(uid)
	options.APIVersion, options.Kind, options.GracePeriodSeconds = "v1", "DeleteOptions", new(int64)
	body, err := json.Marshal(options)
	if err != nil {
		return err
	}
	_, err = c.api.Send(ctx, api.Request{Method: http.MethodDelete, Path: api.Images.Path("", digest.String()), Body: body})
	return err
}
