package sandbox

import (
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Meta returns the metadata of an object with the given "namespace/name" and age.
func (c *Cluster) Meta(name string, age time.Duration) metav1.ObjectMeta {
	namespace, name := splitName(name)
	return metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: c.Ago(age)}
}

// Add stores a copy of obj, in place of any object of its name, and creates its namespace.
// An object without a creation time is 30 days old.
func (c *Cluster) Add(obj Object) {
	defer c.lock()()
	kind := goTypeName(obj)
	if gvk := obj.GetObjectKind().GroupVersionKind(); gvk.Kind != "" {
		kind = gvk.Kind + "." + gvk.Group
	}
	r := c.kind(kind)
	obj = obj.DeepCopyObject().(Object)
	if r.empty == nil {
		obj = &unstructured.Unstructured{Object: must(runtime.DefaultUnstructuredConverter.ToUnstructured(obj))}
	}
	c.add(r, obj)
}

func (c *Cluster) add(r resource, obj Object) {
	namespaces := c.kind("Namespace")
	if name := obj.GetNamespace(); name != "" && c.table(namespaces).entries[name] == nil {
		must(c.put(namespaces, &corev1.Namespace{
			ObjectMeta: c.Meta(name, 500*Day),
			Status:     corev1.NamespaceStatus{Phase: corev1.NamespaceActive},
		}))
	}
	must(c.put(r, obj))
}

// AddYAML adds every document of a YAML or JSON stream. A CustomResourceDefinition takes effect.
func (c *Cluster) AddYAML(documents string) {
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(documents), 4096)
	for {
		obj := &unstructured.Unstructured{}
		err := decoder.Decode(obj)
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		if len(obj.Object) > 0 {
			c.Add(obj)
		}
	}
}

// Get returns a copy of an object, or nil if there is none.
func (c *Cluster) Get(kind, name string) *unstructured.Unstructured {
	defer c.lock()()
	r := c.kind(kind)
	if e := c.table(r).entries[name]; e != nil {
		return e.unstructured(r)
	}
	return nil
}

// List returns copies of the objects of a kind, sorted by namespace and name.
func (c *Cluster) List(kind string) []*unstructured.Unstructured {
	defer c.lock()()
	r := c.kind(kind)
	var all []*unstructured.Unstructured
	for _, e := range c.table(r).list() {
		all = append(all, e.unstructured(r))
	}
	return all
}

// Kinds returns every served kind as "Kind.group", the built-in ones first.
func (c *Cluster) Kinds() []string {
	defer c.lock()()
	var kinds []string
	for _, r := range c.resources {
		if kind := r.Kind + "." + r.Group; !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// Edit changes an object. The function must not call the cluster, but for Ago and Meta.
func (c *Cluster) Edit(kind, name string, edit func(*unstructured.Unstructured)) {
	defer c.lock()()
	r := c.kind(kind)
	obj := c.existing(r, name).unstructured(r)
	edit(obj)
	must(c.put(r, obj))
}

// Remove deletes an object at once, whatever its finalizers.
func (c *Cluster) Remove(kind, name string) {
	defer c.lock()()
	r := c.kind(kind)
	c.remove(r, c.existing(r, name))
}

func (c *Cluster) existing(r resource, name string) *entry {
	e := c.table(r).entries[name]
	if e == nil {
		panic("sandbox: there is no " + r.Kind + " " + name)
	}
	return e
}
