package objects

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// Delete deletes exactly the version of the object that was read; any other
// gives model.ErrConflict. That also makes it safe to repeat, which it does.
func (o *Objects) Delete(ctx context.Context, object model.Object) error {
	resource, err := o.resource(object.GroupKind())
	if err != nil {
		return err
	}
	if object.UID == "" || object.ResourceVersion == "" {
		return errors.New("the server gave it no UID or resourceVersion, so it cannot be deleted safely")
	}
	options, err := json.Marshal(metav1.DeleteOptions{
		TypeMeta:      metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions: &metav1.Preconditions{UID: new(types.UID(object.UID)), ResourceVersion: &object.ResourceVersion},
		// With no policy, a Job would orphan its pods.
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	})
	if err != nil {
		return err
	}
	request := api.Request{Method: http.MethodDelete, Path: resource.Path(object.Namespace, object.Name), Body: options}
	return o.client.Retries.Do(ctx, func() error {
		_, err := o.client.Send(ctx, request)
		return err
	})
}

// Finalizers returns what still holds a deleted object back. It returns none
// once the object is gone, or only waits out a grace period.
func (o *Objects) Finalizers(ctx context.Context, deleted model.Object) ([]string, error) {
	resource, err := o.resource(deleted.GroupKind())
	if err != nil {
		return nil, err
	}
	body, err := o.get(ctx, resource, deleted.ObjectID, true)
	if errors.Is(err, model.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether it is gone: %w", err)
	}
	if now := o.decode(resource, body); now.UID == deleted.UID {
		return now.Finalizers, nil
	}
	return nil, nil
}
