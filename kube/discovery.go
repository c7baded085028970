package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/prune-review/prune-review/model"
)

const (
	aggregatedDiscovery = jsonType + ";g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," + jsonType
	parallelDiscovery   = 16
)

// apiResource is a kind at one served version.
type apiResource struct {
	group, version, plural, kind string
	namespaced                   bool
	verbs                        []string
	// otherVersions also serve the resource, in order of preference.
	otherVersions []string
}

// String returns resource.group, or the bare resource of the core group.
func (r apiResource) String() string { return strings.TrimSuffix(r.plural+"."+r.group, ".") }

func (r apiResource) can(verb string) bool { return slices.Contains(r.verbs, verb) }

// path returns the address of one object or, with no name, of a collection.
func (r apiResource) path(namespace, name string) string {
	path := versionPath(r.group, r.version)
	if namespace != "" && r.namespaced {
		path += "/namespaces/" + url.PathEscape(namespace)
	}
	path += "/" + url.PathEscape(r.plural)
	if name != "" {
		path += "/" + url.PathEscape(name)
	}
	return path
}

// guessResource names a kind that discovery has not told of.
func guessResource(kind model.GroupKind) apiResource {
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Group: kind.Group, Kind: kind.Kind})
	return apiResource{group: kind.Group, kind: kind.Kind, plural: guess.Resource}
}

func versionPath(group, version string) string {
	if group == "" {
		return "/api/" + url.PathEscape(version)
	}
	return "/apis/" + url.PathEscape(group) + "/" + url.PathEscape(version)
}

// servedVersion is one version of a group. With neither resources nor an error,
// it has yet to be asked.
type servedVersion struct {
	group, version string
	resources      []apiResource
	err            error
}

// discover fails only when the server does not even name its groups.
func (c *Client) discover(ctx context.Context) (catalog, error) {
	var versions []servedVersion
	var date time.Time
	for _, root := range []string{"/api", "/apis"} {
		found, answered, err := c.discoverRoot(ctx, root)
		if err != nil {
			return catalog{}, fmt.Errorf("cannot ask the cluster what it serves: %w", err)
		}
		versions, date = append(versions, found...), cmp.Or(date, answered)
	}
	var asking errgroup.Group
	asking.SetLimit(parallelDiscovery)
	for i := range versions {
		if v := &versions[i]; v.resources == nil && v.err == nil {
			asking.Go(func() error {
				v.resources, v.err = c.discoverVersion(ctx, v.group, v.version)
				return context.Cause(ctx)
			})
		}
	}
	if err := asking.Wait(); err != nil {
		return catalog{}, err
	}
	return newCatalog(versions, date), nil
}

func (c *Client) discoverRoot(ctx context.Context, path string) ([]servedVersion, time.Time, error) {
	reply, err := c.read(ctx, apiRequest{path: path, accept: aggregatedDiscovery})
	if err != nil {
		return nil, time.Time{}, err
	}
	var root discoveryRoot
	if json.Unmarshal(reply.body, &root) != nil || len(root.Versions)+len(root.Groups)+len(root.Items) == 0 {
		return nil, time.Time{}, fmt.Errorf("%s does not answer like a Kubernetes API server: check the address", c.base)
	}
	date, _ := http.ParseTime(reply.header.Get("Date"))
	return root.versions(), date, nil
}

func (c *Client) discoverVersion(ctx context.Context, group, version string) ([]apiResource, error) {
	var list metav1.APIResourceList
	if err := c.getJSON(ctx, versionPath(group, version), &list); err != nil {
		return nil, err
	}
	if len(list.APIResources) == 0 {
		return nil, errors.New(schema.GroupVersion{Group: group, Version: version}.String() + " names no kinds")
	}
	var resources []apiResource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			resources = append(resources, apiResource{group: group, version: version, plural: r.Name, kind: r.Kind, namespaced: r.Namespaced, verbs: r.Verbs})
		}
	}
	return resources, nil
}
