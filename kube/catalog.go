package kube

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// catalog is what a server serves. A kind that it lacks is absent only if its
// group is not among the failed.
type catalog struct {
	// resources holds each resource once, at the most preferred version that can list it.
	resources []apiResource
	// actions are the resources that cannot be listed and share their kind with
	// one that can, as processedtemplates does with templates. No kind maps to them.
	actions []apiResource
	// failed holds the groups of which some version could not be discovered.
	failed map[string]error
	// date is the server's clock as it first answered, if it told.
	date time.Time
}

func newCatalog(versions []servedVersion, date time.Time) catalog {
	found := catalog{failed: map[string]error{}, date: date}
	var all []apiResource
	listable := map[model.GroupKind]bool{}
	for _, v := range versions {
		if v.err != nil {
			found.failed[v.group] = v.err
		}
		for _, r := range v.resources {
			all = append(all, r)
			listable[r.groupKind()] = listable[r.groupKind()] || r.can("list")
		}
	}
	position := map[string]int{}
	for _, r := range all {
		i, seen := position[r.String()]
		switch {
		case listable[r.groupKind()] && !r.can("list"):
			found.actions = append(found.actions, r)
		case seen:
			found.resources[i].otherVersions = append(found.resources[i].otherVersions, r.version)
		default:
			position[r.String()] = len(found.resources)
			found.resources = append(found.resources, r)
		}
	}
	return found
}

func (r apiResource) groupKind() model.GroupKind {
	return model.GroupKind{Group: r.group, Kind: r.kind}
}

func (c catalog) findKind(group, kind string) (apiResource, bool) {
	i := slices.IndexFunc(c.resources, func(r apiResource) bool { return r.group == group && r.kind == kind })
	if i < 0 {
		return apiResource{}, false
	}
	return c.resources[i], true
}
