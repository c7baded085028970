package api

import (
	"net/http"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
)

// Catalog is what a server serves. A kind that it lacks is absent only if its
// group is not among the failed.
type Catalog struct {
	// Resources holds each resource once, at the most preferred version that can list it.
	Resources []Resource
	// actions are the resources that cannot be listed and share their kind with
	// one that can, as processedtemplates does with templates. No kind maps to them.
	actions []Resource
	// Failed holds the groups of which some version could not be discovered.
	Failed map[string]error
	// Date is the server's clock as it first answered, if it told.
	Date time.Time
}

func NewCatalog(versions []ServedVersion, date time.Time) Catalog {
	found := Catalog{Failed: map[string]error{}, Date: date}
	var all []Resource
	listable := map[model.GroupKind]bool{}
	for _, v := range versions {
		if v.err != nil {
			found.Failed[v.Group] = v.err
		}
		for _, r := range v.Resources {
			all = append(all, r)
			listable[r.groupKind()] = listable[r.groupKind()] || r.Can("list")
		}
	}
	position := map[string]int{}
	for _, r := range all {
		i, seen := position[r.String()]
		switch {
		case listable[r.groupKind()] && !r.Can("list"):
			found.actions = append(found.actions, r)
		case seen:
			found.Resources[i].OtherVersions = append(found.Resources[i].OtherVersions, r.Version)
		default:
			position[r.String()] = len(found.Resources)
			found.Resources = append(found.Resources, r)
		}
	}
	return found
}

func (c Catalog) FindKind(group, kind string) (Resource, bool) {
	i := slices.IndexFunc(c.Resources, func(r Resource) bool { return r.Group == group && r.Kind == kind })
	if i < 0 {
		return Resource{}, false
	}
	return c.Resources[i], true
}

// CheckImageAPI lets a group that is down pass, since listing it tells more.
func (c *Client) CheckImageAPI(served Catalog) error {
	if _, ok := served.FindKind(ImageGroup, Streams.Kind); ok || served.Failed[ImageGroup] != nil {
		return nil
	}
	return fault.NoImageAPI.Errorf("%w", &StatusError{Code: http.StatusNotFound, notFound: true, Message: c.cluster.Server + " does not serve the image API (image.openshift.io), so it has no integrated registry to prune\n" +
		"check that the context names an OpenShift cluster"})
}
