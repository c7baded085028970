package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// listPlan has the lists to request, by kind and namespace ("" for all). With
// each are the leftovers that cannot be judged if it fails.
type listPlan map[model.GroupKind]map[string][]model.ObjectID

func (s listPlan) add(kind model.GroupKind, namespace string, leftovers ...model.ObjectID) {
	if s[kind] == nil {
		s[kind] = map[string][]model.ObjectID{}
	}
	s[kind][namespace] = append(s[kind][namespace], leftovers...)
}

func (r *reading) findDependents(ctx context.Context) error {
	lists, needed := listPlan{}, kinds.Needed()
	for _, leftover := range r.leftovers() {
		add := func(owned []model.GroupKind, needing ...model.ObjectID) {
			for _, kind := range owned {
				// Nothing in a namespace can own what is outside it.
				if leftover.Namespace == "" || r.kinds[kind].Namespaced {
					lists.add(kind, leftover.Namespace, needing...)
				}
			}
		}
		add(kinds.LikelyOwned(leftover), leftover.ObjectID)
		add(needed)
		if leftover.GroupKind() == (model.GroupKind{Kind: "Namespace"}) {
			lists.add(streamKind, leftover.Name) // its admin may not list streams elsewhere
		}
	}
	return r.runLists(ctx, lists, "what it owns", true)
}

// findUsers lists what may use a leftover, or anything that would go with one.
func (r *reading) findUsers(ctx context.Context) error {
	lists := listPlan{}
	for id := range r.live.Objects {
		leftovers := r.leftoversThatTake(id)
		if len(leftovers) == 0 {
			continue
		}
		used := kinds.Of(id)
		for _, kind := range used.Users() {
			namespace := id.Namespace
			if used.UsedAnywhere || !r.kinds[kind].Namespaced {
				namespace = ""
			}
			lists.add(kind, namespace, leftovers...)
		}
	}
	return r.runLists(ctx, lists, "what uses it", false)
}

// leftoversThatTake returns the leftovers among an object and its owners, and its
// Namespace if others can use it from outside.
func (r *reading) leftoversThatTake(id model.ObjectID) []model.ObjectID {
	chain := []model.ObjectID{id}
	if kinds.Of(id).UsedAnywhere {
		chain = append(chain, model.ObjectID{Kind: "Namespace", Name: id.Namespace})
	}
	for i := 0; i < len(chain); i++ {
		for _, owner := range r.live.Objects[chain[i]].Owners {
			if !slices.Contains(chain, owner.ObjectID) {
				chain = append(chain, owner.ObjectID)
			}
		}
	}
	return slices.DeleteFunc(chain, func(id model.ObjectID) bool { return r.bodies[id] == nil })
}

func (r *reading) runLists(ctx context.Context, lists listPlan, question string, metadataOnly bool) error {
	return inParallel(ctx, slices.Collect(maps.Keys(lists)), func(ctx context.Context, kind model.GroupKind) error {
		resource, err := r.resource(kind)
		if err != nil {
			resource = api.GuessResource(kind)
		}
		if errors.Is(err, errNotServed) || r.skipped.Covers(resource) {
			return nil
		}
		_, everywhere := lists[kind][""]
		var clusterErr error
		if err == nil && (everywhere || len(lists[kind]) > listAbove) {
			if clusterErr = r.addAll(ctx, api.Query{Resource: resource, MetadataOnly: metadataOnly}); clusterErr == nil {
				return nil
			}
		}
		for namespace, leftovers := range lists[kind] {
			failure := cmp.Or(err, clusterErr)
			// Only a missing right can differ from one namespace to the next.
			if err == nil && namespace != "" && (clusterErr == nil || errors.Is(clusterErr, model.ErrForbidden)) {
				failure = r.addAll(ctx, api.Query{Resource: resource, Namespace: namespace, MetadataOnly: metadataOnly})
			}
			if errors.Is(failure, api.ErrBadLogin) {
				return failure
			}
			if failure != nil {
				r.markUnread(leftovers, fmt.Sprintf("cannot tell %s: %v; --skip-kind='%s' accepts the risk", question, failure, resource))
			}
		}
		return nil
	})
}

func (r *reading) addAll(ctx context.Context, q api.Query) error {
	return r.list(ctx, q, func(object model.Object, _ fields) {
		r.mu.Lock()
		defer r.mu.Unlock()
		// A leftover stays as first read: its version must be that of its backup.
		if _, known := r.live.Objects[object.ObjectID]; !known || !q.MetadataOnly && r.bodies[object.ObjectID] == nil {
			r.live.Objects[object.ObjectID] = object
			if r.live.Absent[object.ObjectID] {
				delete(r.live.Absent, object.ObjectID)
				r.live.Unread[object.ObjectID] = "it appeared while the cluster was being read"
			}
		}
	})
}

// markUnread keeps the first reason in the alphabet, so that runs agree.
func (r *reading) markUnread(leftovers []model.ObjectID, why string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range leftovers {
		r.live.Unread[id] = min(cmp.Or(r.live.Unread[id], why), why)
	}
}
