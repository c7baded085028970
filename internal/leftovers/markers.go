package leftovers

import (
	"maps"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// keepValues returns the values with which a label or annotation asks a
// deployment tool not to prune its object.
func keepValues(key string) []string {
	switch strings.ToLower(key) {
	case "helm.sh/resource-policy", "cli-utils.sigs.k8s.io/on-remove":
		return []string{"keep"}
	case "argocd.argoproj.io/sync-options":
		return []string{"prune=false", "prune=confirm", "delete=false", "delete=confirm"}
	case "kustomize.toolkit.fluxcd.io/prune", "kustomize.toolkit.fluxcd.io/reconcile":
		return []string{"disabled"}
	case "kapp.k14s.io/delete-strategy":
		return []string{"orphan"}
	case "client.lifecycle.config.k8s.io/deletion":
		return []string{"detach"}
	}
	return nil
}

// keepMarker returns one of an object's markers, or "".
func keepMarker(object model.Object) string {
	var found []string
	for _, entries := range []map[string]string{object.Annotations, object.Labels} {
		for key, list := range entries {
			wanted := keepValues(key)
			if wanted == nil {
				continue
			}
			for value := range strings.SplitSeq(list, ",") {
				value = strings.Join(strings.Fields(value), "")
				if slices.Contains(wanted, strings.ToLower(value)) {
					found = append(found, key+": "+value)
				}
			}
		}
	}
	if len(found) == 0 {
		return ""
	}
	return slices.Min(found)
}

// tracker is a tool's record that an object belongs to one of its releases.
type tracker struct{ tool, namespace, name string }

const helmTool = "Helm release"

func (t tracker) String() string {
	return t.tool + " " + strings.TrimPrefix(t.namespace+"/"+t.name, "/")
}

func trackersOf(object model.Object) []tracker {
	labels, annotations := object.Labels, object.Annotations
	application, _, _ := strings.Cut(annotations["argocd.argoproj.io/tracking-id"], ":")
	return slices.DeleteFunc([]tracker{
		{helmTool, annotations["meta.helm.sh/release-namespace"], annotations["meta.helm.sh/release-name"]},
		{"Argo CD application", "", application},
		{"Argo CD application", "", labels["argocd.argoproj.io/instance"]},
		// Argo CD tracked by this label before 3.0, and charts set it to their release's name.
		{"Argo CD application or other instance", "", labels["app.kubernetes.io/instance"]},
		{"Flux Kustomization", labels["kustomize.toolkit.fluxcd.io/namespace"], labels["kustomize.toolkit.fluxcd.io/name"]},
		{"kapp application", "", labels["kapp.k14s.io/app"]},
		{"inventory", "", annotations["config.k8s.io/owning-inventory"]},
		{"ApplySet", "", labels["applyset.kubernetes.io/part-of"]},
		{"operator", labels["olm.owner.namespace"], labels["olm.owner"]},
	}, func(t tracker) bool { return t.name == "" })
}

// ownTrackers returns the trackers of the release under review: those on its
// new side or its old owners. If the user named Helm releases, no other Helm
// release counts.
func (d *Diff) ownTrackers(live *model.LiveObjects) map[tracker]bool {
	own := map[tracker]bool{}
	add := func(object model.Object) {
		for _, t := range trackersOf(object) {
			own[t] = true
		}
	}
	for _, object := range slices.Concat(d.released, d.sides.Owners) {
		add(object)
		// Releases share Namespaces and CRDs, so their trackers prove nothing.
		if live != nil && !holdsData(object.ObjectID) {
			add(live.Objects[object.ObjectID])
		}
	}
	if len(d.sides.Helm) > 0 {
		maps.DeleteFunc(own, func(t tracker, _ bool) bool { return t.tool == helmTool })
	}
	for _, release := range d.sides.Helm {
		own[tracker{helmTool, release.Namespace, release.Release}] = true
		own[tracker{helmTool, "", release.Release}] = true
	}
	return own
}
