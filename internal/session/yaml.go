package session

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/model"
)

// YAML reads an Image, or else an ImageStream, as it is now.
func (s *Session) YAML(ctx context.Context, object model.ObjectID) ([]byte, error) {
	cluster, ok := s.inventory.(stateKeeper)
	if !ok {
		return nil, errors.New("this review cannot read single objects from a cluster")
	}
	collection := "namespaces/" + url.PathEscape(object.Namespace) + "/imagestreams/"
	if object.Kind == "Image" {
		collection = "images/"
	}
	body, err := kubeapi.Get[unstructured.Unstructured](ctx, cluster.StateAPI(), "/apis/image.openshift.io/v1/"+collection+url.PathEscape(object.Name))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", object, err)
	}
	return kubeapi.Show(object.Kind, body.Object)
}
