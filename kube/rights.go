package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/prune-review/prune-review/kube/internal/api"
)

// Can asks whether the user may act on a resource of the image API, such as
// "images" or "imagestreams/status". An empty namespace means all of them.
// Asking changes nothing.
func (c *Client) Can(ctx context.Context, verb, resource, namespace string) (bool, error) {
	wanted := &authorizationv1.ResourceAttributes{Verb: verb, Group: api.Images.Group, Namespace: namespace}
	wanted.Resource, wanted.Subresource, _ = strings.Cut(resource, "/")
	var review authorizationv1.SelfSubjectAccessReview
	review.SetGroupVersionKind(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview"))
	review.Spec.ResourceAttributes = wanted
	body, err := json.Marshal(review)
	if err != nil {
		return false, err
	}
	reply, err := c.api.Read(ctx, api.Request{Method: http.MethodPost, Path: "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", Body: body})
	if err == nil {
		err = json.Unmarshal(reply.Body, &review)
	}
	if err != nil {
		return false, fmt.Errorf("cannot ask for the right `%s %s`: %w", verb, resource, err)
	}
	return review.Status.Allowed, nil
}
