// Package objects finds, backs up and deletes objects of any kind.
package objects

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

const (
	parallelObjects = 16
	partialObject   = api.JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + api.JSON
)

// errNotServed means that discovery worked, and that the cluster has no such kind.
var errNotServed = errors.New("the cluster does not serve this kind")

// Objects finds, backs up and deletes objects of any kind, each at the version
// that the cluster serves now. Read must not run beside its other methods.
type Objects struct {
	client  *api.Client
	skipped api.SkipList
	served  api.Catalog
	kinds   map[model.GroupKind]api.Resource
	// bodies holds the leftovers of the last Read, for their backup. A Secret's
	// data goes no further.
	bodies map[model.ObjectID]fields
}

// New asks the cluster what it serves.
func New(ctx context.Context, c *api.Client, skipped []string) (*Objects, error) {
	o := &Objects{client: c}
	for _, skip := range skipped {
		o.skipped = append(o.skipped, strings.ToLower(strings.TrimSpace(skip)))
	}
	return o, o.discover(ctx)
}

func (o *Objects) discover(ctx context.Context) (err error) {
	if o.served, err = o.client.Discover(ctx); err != nil {
		return err
	}
	o.kinds = map[model.GroupKind]api.Resource{}
	for _, r := range o.served.Resources {
		kind := currentKind(r.Group, r.Kind)
		_, taken := o.kinds[kind]
		// A kind's old group stands in only on a cluster from before the move.
		if kind.Group == r.Group || !taken && o.served.Failed[kind.Group] == nil {
			o.kinds[kind] = r
		}
	}
	return nil
}

// Scopes says whether each served kind is namespaced.
func (o *Objects) Scopes() map[model.GroupKind]bool {
	scopes := make(map[model.GroupKind]bool, len(o.kinds))
	for kind, r := range o.kinds {
		scopes[kind] = r.Namespaced
	}
	return scopes
}

func (o *Objects) resource(kind model.GroupKind) (api.Resource, error) {
	if r, ok := o.kinds[kind]; ok {
		return r, nil
	}
	if err := o.served.Failed[kind.Group]; err != nil {
		// The cause is not wrapped: a 404 of discovery says nothing of an object.
		return api.Resource{}, fmt.Errorf("cannot discover the API group %q: %s", kind.Group, err.Error())
	}
	return api.Resource{}, errNotServed
}

// decode gives each owner the namespace that its kind has.
func (o *Objects) decode(r api.Resource, body fields) model.Object {
	object := body.object(currentKind(r.Group, r.Kind))
	if !r.Namespaced {
		object.Namespace = ""
	}
	for i, owner := range object.Owners {
		if served, ok := o.kinds[owner.GroupKind()]; ok && !served.Namespaced {
			object.Owners[i].Namespace = ""
		}
	}
	return object
}

func (o *Objects) get(ctx context.Context, r api.Resource, id model.ObjectID, whole bool) (fields, error) {
	request := api.Request{Path: r.Path(id.Namespace, id.Name)}
	if !whole {
		request.Accept = partialObject
	}
	reply, err := o.client.Read(ctx, request)
	if err != nil {
		return nil, err
	}
	body, err := parseFields(reply.Body)
	if meta := body.at("metadata"); err != nil || meta.text("name") != id.Name {
		return nil, errors.New("the reply is not that object")
	}
	return body, nil
}

// list calls visit for each object, with its body.
func (o *Objects) list(ctx context.Context, q api.Query, visit func(model.Object, fields)) error {
	items, err := o.client.ListJSON(ctx, q)
	if err != nil {
		return fmt.Errorf("cannot list %s: %w", q.Resource, err)
	}
	for _, item := range items {
		body, err := parseFields(item)
		if err != nil {
			return fmt.Errorf("cannot decode an item of %s: %w", q.Resource, err)
		}
		visit(o.decode(q.Resource, body), body)
	}
	return nil
}

// inParallel runs a function on each item. One that finds the login refused, or
// the context ended, stops them all; any other failure is its own to record.
func inParallel[T any](ctx context.Context, items []T, run func(context.Context, T) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(parallelObjects)
	for _, item := range items {
		group.Go(func() error {
			if running.Err() != nil {
				return nil
			}
			if err := run(running, item); errors.Is(err, api.ErrBadLogin) {
				return err
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// locked runs a function under a mutex.
func locked(mu *sync.Mutex, run func()) {
	mu.Lock()
	defer mu.Unlock()
	run()
}
