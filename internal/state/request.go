package state

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/model"
)

func get[T any](ctx context.Context, n Namespace, path string) (object T, err error) {
	err = n.Retry.Do(ctx, func() (err error) {
		object, err = kubeapi.Get[T](ctx, n.API, path)
		return err
	})
	return object, err
}

func list[T any](ctx context.Context, n Namespace, collection, selector string) (objects []T, err error) {
	err = n.Retry.Do(ctx, func() (err error) {
		objects, err = kubeapi.List[T](ctx, n.API, collection, selector)
		return err
	})
	return objects, err
}

// Write repeats a write after a transient failure, and asks BeforeWrite each time.
func (n Namespace) Write(ctx context.Context, attempt func() error) error {
	return n.Retry.Do(ctx, func() error {
		if n.BeforeWrite != nil {
			if err := n.BeforeWrite(ctx); err != nil {
				return err
			}
		}
		return attempt()
	})
}

func create[T any](ctx context.Context, n Namespace, collection string, object T) error {
	return n.Write(ctx, func() error {
		_, err := kubeapi.Create(ctx, n.API, collection, object)
		return err
	})
}

// Remove deletes the object at a path, if it is there.
func (n Namespace) Remove(ctx context.Context, path string) error {
	err := n.Write(ctx, func() error {
		found, err := kubeapi.Get[metav1.PartialObjectMetadata](ctx, n.API, path)
		if err != nil {
			return err
		}
		return kubeapi.Delete(ctx, n.API, path, found.ObjectMeta)
	})
	if errors.Is(err, model.ErrNotFound) {
		return nil
	}
	return err
}
