package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	aggregatedDiscovery = JSON + ";g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," + JSON
	parallelDiscovery   = 16
)

// ServedVersion is one version of a group. With neither resources nor an error,
// it has yet to be asked.
type ServedVersion struct {
	Group, version string
	Resources      []Resource
	err            error
}

// Discover fails only when the server does not even name its groups.
func (c *Client) Discover(ctx context.Context) (Catalog, error) {
	var versions []ServedVersion
	var date time.Time
	for _, root := range []string{"/api", "/apis"} {
		found, answered, err := c.discoverRoot(ctx, root)
		if err != nil {
			return Catalog{}, fmt.Errorf("cannot ask the cluster what it serves: %w", err)
		}
		versions, date = append(versions, found...), cmp.Or(date, answered)
	}
	var asking errgroup.Group
	asking.SetLimit(parallelDiscovery)
	for i := range versions {
		if v := &versions[i]; v.Resources == nil && v.err == nil {
			asking.Go(func() error {
				v.Resources, v.err = c.discoverVersion(ctx, v.Group, v.version)
				return context.Cause(ctx)
			})
		}
	}
	if err := asking.Wait(); err != nil {
		return Catalog{}, err
	}
	return NewCatalog(versions, date), nil
}

func (c *Client) discoverRoot(ctx context.Context, path string) ([]ServedVersion, time.Time, error) {
	reply, err := c.Read(ctx, Request{Path: path, Accept: aggregatedDiscovery})
	if err != nil {
		return nil, time.Time{}, err
	}
	var root discoveryRoot
	if json.Unmarshal(reply.Body, &root) != nil || len(root.Versions)+len(root.Groups)+len(root.Items) == 0 {
		return nil, time.Time{}, fmt.Errorf("%s does not answer like a Kubernetes API server: check the address", c.Server)
	}
	date, _ := http.ParseTime(reply.header.Get("Date"))
	return root.versions(), date, nil
}

func (c *Client) discoverVersion(ctx context.Context, group, version string) ([]Resource, error) {
	var list metav1.APIResourceList
	if err := c.GetJSON(ctx, versionPath(group, version), &list); err != nil {
		return nil, err
	}
	if len(list.APIResources) == 0 {
		return nil, errors.New(schema.GroupVersion{Group: group, Version: version}.String() + " names no kinds")
	}
	var resources []Resource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			resources = append(resources, Resource{Group: group, Version: version, Plural: r.Name, Kind: r.Kind, Namespaced: r.Namespaced, Verbs: r.Verbs})
		}
	}
	return resources, nil
}
