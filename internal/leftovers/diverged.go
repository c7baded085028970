package leftovers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// diverged says how a live object differs from what the old side installed.
// With several old releases, it is enough to match one.
func (g *graph) diverged(n *node) string {
	if !n.found {
		return ""
	}
	var why string
	if n.dropped.owned {
		if slices.ContainsFunc(n.Owners, func(o model.Owner) bool { return g.oldOwners[o.UID] }) && len(n.dropped.manifests) == 0 {
			return ""
		}
		why = "the old owner no longer owns it"
	}
	for _, manifest := range n.dropped.manifests {
		if why = cmp.Or(lostLabel(manifest, n.Object), movedService(manifest, n.Object)); why == "" {
			break
		}
	}
	return why
}

func lostLabel(manifest, live model.Object) string {
	for _, key := range slices.Sorted(maps.Keys(manifest.Labels)) {
		value, present := live.Labels[key]
		setByHelm := key == "app.kubernetes.io/managed-by" && value == "Helm"
		if !present || value != manifest.Labels[key] && !setByHelm {
			return "it lacks the old release's label " + key + "=" + manifest.Labels[key]
		}
	}
	return ""
}

func movedService(manifest, live model.Object) string {
	was, now := services(manifest), services(live)
	// A manifest with no Service leaves it to the operator to fill one in.
	if was == "" || was == now {
		return ""
	}
	return "it points at " + cmp.Or(now, "no Service") + ", not at " + was
}

func services(object model.Object) string {
	var names []string
	for _, link := range object.Links {
		if is(link.To, "", "Service") {
			names = append(names, target(object.ObjectID, link).String())
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
