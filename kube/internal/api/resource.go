package api

import (
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// Resource is a kind at one served version.
type Resource struct {
	Group, Version, Plural, Kind string
	Namespaced                   bool
	Verbs                        []string
	// OtherVersions also serve the resource, in order of preference.
	OtherVersions []string
}

// String returns resource.group, or the bare resource of the core group.
func (r Resource) String() string { return strings.TrimSuffix(r.Plural+"."+r.Group, ".") }

func (r Resource) Can(verb string) bool { return slices.Contains(r.Verbs, verb) }

// Path returns the address of one object or, with no name, of a collection.
func (r Resource) Path(namespace, name string) string {
	path := versionPath(r.Group, r.Version)
	if namespace != "" && r.Namespaced {
		path += "/namespaces/" + url.PathEscape(namespace)
	}
	path += "/" + url.PathEscape(r.Plural)
	if name != "" {
		path += "/" + url.PathEscape(name)
	}
	return path
}

// GuessResource names a kind that discovery has not told of.
func GuessResource(kind model.GroupKind) Resource {
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Group: kind.Group, Kind: kind.Kind})
	return Resource{Group: kind.Group, Kind: kind.Kind, Plural: guess.Resource}
}

func versionPath(group, version string) string {
	if group == "" {
		return "/api/" + url.PathEscape(version)
	}
	return "/apis/" + url.PathEscape(group) + "/" + url.PathEscape(version)
}

func (r Resource) groupKind() model.GroupKind {
	return model.GroupKind{Group: r.Group, Kind: r.Kind}
}

const ImageGroup = "image.openshift.io"

var (
	Images  = Resource{Group: ImageGroup, Version: "v1", Plural: "images", Kind: "Image"}
	Streams = Resource{Group: ImageGroup, Version: "v1", Plural: "imagestreams", Kind: "ImageStream", Namespaced: true}
)

func BuiltinResource(kind extract.Kind) Resource {
	return Resource{Group: kind.Group, Plural: kind.Plural, Kind: kind.Name}
}
