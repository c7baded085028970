package objects

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// listAbove is how many objects of one kind and namespace are got one by one.
const listAbove = 16

// reading is one look at the two sides of an upgrade.
type reading struct {
	*Objects
	mu   sync.Mutex
	live model.LiveObjects
	// down remembers a kind that had too many failures, so that thousands of
	// objects do not each wait for a dead server.
	down     map[model.GroupKind]error
	failures map[model.GroupKind]int
}

// Read looks up the objects that an upgrade dropped and those that it
// released, and then whatever may use or own them, or be owned by them.
func (o *Objects) Read(ctx context.Context, dropped, released []model.ObjectID) (model.LiveObjects, error) {
	if o.bodies != nil { // a review may have taken long enough for a version to retire
		if err := o.discover(ctx); err != nil {
			return model.LiveObjects{}, err
		}
	}
	o.bodies = map[model.ObjectID]fields{}
	r := &reading{Objects: o, down: map[model.GroupKind]error{}, failures: map[model.GroupKind]int{}, live: model.LiveObjects{
		Objects: map[model.ObjectID]model.Object{}, Absent: map[model.ObjectID]bool{},
		Unread: map[model.ObjectID]string{}, Instances: map[model.ObjectID]int{},
	}}
	for _, step := range []func(context.Context) error{
		func(ctx context.Context) error { return r.find(ctx, dropped, true) },
		func(ctx context.Context) error { return r.find(ctx, released, false) },
		r.countInstances,
		r.findDependents, r.findOwners,
		r.findUsers, r.findOwners,
	} {
		if err := step(ctx); err != nil {
			return model.LiveObjects{}, err
		}
	}
	return r.live, nil
}

// find records each id as found, absent or unread. Only leftovers are read whole.
func (r *reading) find(ctx context.Context, ids []model.ObjectID, whole bool) error {
	groups := map[model.ObjectID][]model.ObjectID{}
	for _, id := range ids {
		collection := objectID(id.GroupKind(), id.Namespace, "")
		groups[collection] = append(groups[collection], id)
	}
	var single []model.ObjectID
	err := inParallel(ctx, slices.Collect(maps.Values(groups)), func(ctx context.Context, group []model.ObjectID) error {
		// The data of Secrets that are not leftovers is never fetched.
		secrets := whole && group[0].GroupKind() == model.GroupKind{Kind: "Secret"}
		if len(group) <= listAbove || secrets || r.findInList(ctx, group, whole) != nil {
			locked(&r.mu, func() { single = append(single, group...) })
		}
		return nil
	})
	if err != nil {
		return err
	}
	return inParallel(ctx, single, func(ctx context.Context, id model.ObjectID) error { return r.findOne(ctx, id, whole) })
}

func (r *reading) findInList(ctx context.Context, group []model.ObjectID, whole bool) error {
	resource, err := r.resource(group[0].GroupKind())
	if err != nil {
		return err
	}
	listed := map[model.ObjectID]fields{}
	q := api.Query{Resource: resource, Namespace: group[0].Namespace, MetadataOnly: !whole}
	if err := r.list(ctx, q, func(object model.Object, body fields) { listed[object.ObjectID] = body }); err != nil {
		return err
	}
	for _, id := range group {
		if body := listed[id]; body != nil {
			r.found(id, r.decode(resource, body), body, whole)
		} else {
			r.missed(id, model.ErrNotFound)
		}
	}
	return nil
}

func (r *reading) findOne(ctx context.Context, id model.ObjectID, whole bool) error {
	resource, err := r.resource(id.GroupKind())
	if err == nil {
		locked(&r.mu, func() { err = r.down[id.GroupKind()] })
	}
	var body fields
	if err == nil {
		body, err = r.get(ctx, resource, id, whole)
	}
	if err != nil {
		r.missed(id, err)
		return err
	}
	r.found(id, r.decode(resource, body), body, whole)
	return nil
}

func (r *reading) found(id model.ObjectID, object model.Object, body fields, whole bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	object.ObjectID = id
	r.live.Objects[id] = object
	if whole {
		r.bodies[id] = body
	}
}

func (r *reading) missed(id model.ObjectID, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if errors.Is(err, model.ErrNotFound) || errors.Is(err, errNotServed) {
		r.live.Absent[id] = true
		return
	}
	r.live.Unread[id] = "cannot read it: " + err.Error()
	if _, transient := errors.AsType[*model.TransientError](err); transient {
		r.failures[id.GroupKind()]++
		if r.failures[id.GroupKind()] >= parallelObjects {
			r.down[id.GroupKind()] = err
		}
	}
}

// findOwners follows owner references to their ends, since deleting an object
// deletes everything below it.
func (r *reading) findOwners(ctx context.Context) error {
	for {
		missing := map[model.ObjectID]bool{}
		for _, object := range r.live.Objects {
			for _, owner := range object.Owners {
				id := owner.ObjectID
				_, found := r.live.Objects[id]
				// The garbage collector leaves alone what an unknown kind owns.
				_, served := r.kinds[id.GroupKind()]
				if served && !found && !r.live.Absent[id] && r.live.Unread[id] == "" {
					missing[id] = true
				}
			}
		}
		if len(missing) == 0 {
			return nil
		}
		if err := r.find(ctx, slices.Collect(maps.Keys(missing)), false); err != nil {
			return err
		}
	}
}

func (r *reading) countInstances(ctx context.Context) error {
	definitions := slices.DeleteFunc(r.leftovers(), func(o model.Object) bool { return o.Defines.Kind == "" })
	return inParallel(ctx, definitions, func(ctx context.Context, definition model.Object) error {
		count := 0
		err := r.instances(ctx, definition, true, func(model.Object, fields) { count++ })
		r.mu.Lock()
		defer r.mu.Unlock()
		if err != nil {
			r.live.Unread[definition.ObjectID] = "cannot count its instances: " + err.Error()
		} else {
			r.live.Instances[definition.ObjectID] = count
		}
		return err
	})
}

// instances lists the objects of a CRD. One that serves no version has none to list.
func (o *Objects) instances(ctx context.Context, definition model.Object, metadataOnly bool, visit func(model.Object, fields)) error {
	resource, err := o.resource(definition.Defines)
	if errors.Is(err, errNotServed) {
		return nil
	}
	if err != nil {
		return err
	}
	return o.list(ctx, api.Query{Resource: resource, MetadataOnly: metadataOnly}, visit)
}

// leftovers returns the dropped objects that were found.
func (r *reading) leftovers() []model.Object {
	objects := make([]model.Object, 0, len(r.bodies))
	for id := range r.bodies {
		objects = append(objects, r.live.Objects[id])
	}
	return objects
}
