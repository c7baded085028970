package objects

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// Owner returns the object that KIND/NAME names. KIND may be singular or
// plural, in any letter case, and may end in its group.
func (o *Objects) Owner(ctx context.Context, kindAndName, namespace string) (model.Object, error) {
	kind, name, _ := strings.Cut(kindAndName, "/")
	if kind == "" || name == "" {
		return model.Object{}, errors.New("give it as KIND/NAME, such as TektonInstallerSet/pipeline-x7k2p")
	}
	resource, err := o.resourceNamed(kind)
	if err != nil {
		return model.Object{}, err
	}
	if !resource.Namespaced {
		namespace = ""
	}
	id := objectID(currentKind(resource.Group, resource.Kind), namespace, name)
	installerSet := id.Group == "operator.tekton.dev" && id.Kind == "TektonInstallerSet"
	body, err := o.get(ctx, resource, id, installerSet)
	if err != nil {
		return model.Object{}, fmt.Errorf("cannot read %s: %w", id, err)
	}
	owner := o.decode(resource, body)
	if installerSet {
		owner.Manifests, err = installerSetManifests(name, body)
	}
	return owner, err
}

// installerSetManifests returns what a set installs. It does not own all of it:
// its webhook configurations, CRDs and Namespaces have no owner reference.
func installerSetManifests(name string, set fields) ([]model.Object, error) {
	var manifests []model.Object
	for i, item := range listOf[map[string]any](set.at("spec"), "manifests") {
		body := fields(item)
		manifest := body.object(body.kind())
		if err := checkIdentity(manifest, body.text("apiVersion")); err != nil {
			return nil, fmt.Errorf("spec.manifests[%d]: %w", i, err)
		}
		manifest.Source = "TektonInstallerSet " + name
		manifests = append(manifests, manifest)
	}
	return manifests, nil
}

func (o *Objects) resourceNamed(name string) (api.Resource, error) {
	kind, group, grouped := strings.Cut(name, ".")
	var matches []api.Resource
	var names []string
	for _, r := range o.kinds {
		if (strings.EqualFold(r.Kind, kind) || strings.EqualFold(r.Plural, kind)) && (!grouped || r.Group == group) {
			matches, names = append(matches, r), append(names, r.Kind+"."+r.Group)
		}
	}
	slices.Sort(names)
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return api.Resource{}, fmt.Errorf("%s is ambiguous: say %s", name, strings.Join(names, " or "))
	case len(o.served.Failed) > 0:
		down := slices.Sorted(maps.Keys(o.served.Failed))
		return api.Resource{}, fmt.Errorf("cannot find the kind %s, and discovery failed for %s", name, strings.Join(down, ", "))
	}
	return api.Resource{}, fmt.Errorf("the cluster has no kind %s: `oc api-resources` lists them", name)
}

// Owned returns the objects that name owner in their owner references, and a
// warning for each kind that could not be searched.
func (o *Objects) Owned(ctx context.Context, owner model.Object) ([]model.Object, []string, error) {
	all, warnings, err := o.search(ctx, api.Query{Namespace: owner.Namespace}, owner.Namespace == "")
	return slices.DeleteFunc(all, func(object model.Object) bool {
		return !slices.ContainsFunc(object.Owners, func(o model.Owner) bool { return o.UID == owner.UID })
	}), warnings, err
}

// Labelled returns the objects that a selector matches, and warnings as Owned
// does. A namespace limits the search of namespaced kinds.
func (o *Objects) Labelled(ctx context.Context, selector, namespace string) ([]model.Object, []string, error) {
	parsed, err := labels.Parse(selector)
	if err != nil {
		return nil, nil, err
	}
	if parsed.Empty() {
		return nil, nil, errors.New("an empty selector would match every object of the cluster")
	}
	all, warnings, err := o.search(ctx, api.Query{Namespace: namespace, LabelSelector: parsed.String()}, true)
	// Some aggregated APIs ignore a selector.
	return slices.DeleteFunc(all, func(object model.Object) bool { return !parsed.Matches(labels.Set(object.Labels)) }), warnings, err
}

// search lists the metadata of every kind that stores objects.
func (o *Objects) search(ctx context.Context, q api.Query, clusterScoped bool) (found []model.Object, warnings []string, err error) {
	resources := slices.DeleteFunc(slices.Collect(maps.Values(o.kinds)), func(r api.Resource) bool {
		unlisted := kinds.Of(model.ObjectID{Group: r.Group, Kind: r.Kind}).Unlisted
		return !r.Can("list") || !r.Can("delete") || unlisted || !r.Namespaced && !clusterScoped || o.skipped.Covers(r)
	})
	for group, err := range o.served.Failed {
		warnings = append(warnings, fmt.Sprintf("leftovers may be missed: cannot discover the API group %q: %v", group, err))
	}
	var mu sync.Mutex
	err = inParallel(ctx, resources, func(ctx context.Context, r api.Resource) error {
		q := q
		q.Resource, q.MetadataOnly = r, true
		err := o.list(ctx, q, func(object model.Object, _ fields) {
			if q.LabelSelector != "" || len(object.Owners) > 0 {
				locked(&mu, func() { found = append(found, object) })
			}
		})
		if err != nil {
			locked(&mu, func() { warnings = append(warnings, "leftovers may be missed: "+err.Error()) })
		}
		return err
	})
	slices.Sort(warnings)
	return found, warnings, err
}
