package sandbox

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

const definitionKind = "CustomResourceDefinition"

// Define installs a custom resource definition. Defining a kind again adds a version, which
// serves the same objects.
func (c *Cluster) Define(apiVersion, kind string, scope Scope) {
	r := newResource(apiVersion, kind, scope)
	var versions []string
	for i, version := range append(c.otherVersions(r), r.Version) {
		versions = append(versions, fmt.Sprintf(`{name: %s, served: true, storage: %t,
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`, version, i == 0))
	}
	names := fmt.Sprintf("{plural: %s, singular: %s, kind: %s, listKind: %[3]sList}", r.plural, strings.ToLower(kind), kind)
	c.AddYAML(fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %s}
spec:
  group: %s
  scope: %s
  names: %s
  versions: [%s]
status:
  acceptedNames: %[4]s
  conditions: [{type: Established, status: "True"}]
`, r.groupResource(), r.Group, scope, names, strings.Join(versions, ", ")))
}

// otherVersions takes the lock.
func (c *Cluster) otherVersions(of resource) []string {
	defer c.lock()()
	var versions []string
	for _, r := range c.resources {
		if r.groupResource() == of.groupResource() && r.Version != of.Version {
			versions = append(versions, r.Version)
		}
	}
	return versions
}

// Install serves a kind that has no custom resource definition, as a built-in or aggregated API
// does, or another version of a built-in kind.
func (c *Cluster) Install(apiVersion, kind string, scope Scope) {
	defer c.lock()()
	c.resources = append(c.resources, newResource(apiVersion, kind, scope))
}

// Uninstall stops serving an API group, as on a cluster that lacks the capability.
func (c *Cluster) Uninstall(group string) {
	defer c.lock()()
	inGroup := func(r resource) bool { return r.Group == group }
	c.resources, c.stock = slices.DeleteFunc(c.resources, inGroup), slices.DeleteFunc(c.stock, inGroup)
}

// register serves the versions of a custom resource definition, and no others of its kind.
func (c *Cluster) register(definition *entry) {
	var crd struct {
		Spec struct {
			Group    string
			Scope    Scope
			Names    struct{ Plural, Kind string }
			Versions []struct {
				Name   string
				Served bool
			}
		}
	}
	c.stopServing(definition)
	if json.Unmarshal(definition.json(), &crd) != nil {
		return // a real server would have refused it; here it defines nothing
	}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			gvk := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
			c.resources = append(c.resources, resource{GroupVersionKind: gvk, plural: crd.Spec.Names.Plural, scope: crd.Spec.Scope, custom: true, verbs: verbsOf(allVerbs)})
		}
	}
}

func (c *Cluster) stopServing(definition *entry) {
	defined := schema.ParseGroupResource(definition.meta.Name)
	c.resources = slices.DeleteFunc(c.resources, func(r resource) bool { return r.custom && r.groupResource() == defined })
	c.stock = slices.DeleteFunc(c.stock, func(r resource) bool { return r.groupResource() == defined })
}
