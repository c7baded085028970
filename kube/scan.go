package kube

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// Scan says what Load reads. The zero value reads every kind that can name an image.
type Scan struct {
	// WorkloadsOnly reads only the kinds that oc reads, for which the role
	// system:image-pruner is enough.
	WorkloadsOnly bool
	// Skip leaves kinds unread, each given as resource.group or *.group.
	Skip []string
	// Helm reads the Secrets and ConfigMaps that hold Helm's releases.
	Helm bool
	// UsersOnly is for another cluster that pulls from the registry. It reads no
	// streams or images, and names the context as the Source of users and kinds.
	UsersOnly bool
	// SkipRecords leaves out the kinds that can only hold records, such as a
	// scanner's reports. They are often huge, and change no verdict.
	SkipRecords bool
	// Progress, if set, hears of each kind as it starts, goes on and ends. The
	// calls come one at a time.
	Progress func(model.KindStatus)
}

const imageGroup = "image.openshift.io"

var (
	imagesResource  = apiResource{group: imageGroup, version: "v1", plural: "images", kind: "Image"}
	streamsResource = apiResource{group: imageGroup, version: "v1", plural: "imagestreams", kind: "ImageStream", namespaced: true}
)

// systemGroups hold no custom resources. But for their kinds in extract.Builtin
// they name no images, or are views of other objects, which would seem to use
// every image there is.
var systemGroups = strings.Fields(`apps batch autoscaling policy extensions
	admissionregistration.k8s.io apiextensions.k8s.io apiregistration.k8s.io authentication.k8s.io authorization.k8s.io
	certificates.k8s.io coordination.k8s.io discovery.k8s.io events.k8s.io flowcontrol.apiserver.k8s.io
	internal.apiserver.k8s.io networking.k8s.io node.k8s.io rbac.authorization.k8s.io resource.k8s.io
	scheduling.k8s.io storage.k8s.io storagemigration.k8s.io
	metrics.k8s.io custom.metrics.k8s.io external.metrics.k8s.io
	apiserver.openshift.io apps.openshift.io authorization.openshift.io build.openshift.io image.openshift.io
	oauth.openshift.io project.openshift.io quota.openshift.io route.openshift.io security.openshift.io
	template.openshift.io user.openshift.io
	packages.operators.coreos.com subresources.kubevirt.io upload.cdi.kubevirt.io spdx.softwarecomposition.kubescape.io`)

func isSystemGroup(group string) bool { return group == "" || slices.Contains(systemGroups, group) }

// agenda is what a scan comes to on one cluster, apart from streams and images.
type agenda struct {
	kinds []apiResource
	// settled holds the kinds and groups that will not be listed.
	settled  []model.KindStatus
	warnings []string
}

func (s Scan) agenda(served catalog) (agenda, error) {
	skips, warnings, err := parseSkips(s.Skip, served)
	if err != nil {
		return agenda{}, err
	}
	a := agenda{warnings: warnings}
	needed := map[string]bool{} // the groups with a built-in kind that is not skipped
	for _, kind := range s.builtinKinds() {
		r, isServed := served.findKind(kind.Group, kind.Name)
		if !isServed {
			r = builtinResource(kind)
		}
		needed[r.group] = needed[r.group] || !skips.cover(r)
		switch {
		case isServed || skips.cover(r):
			a.add(r, skips)
		case served.failed[r.group] == nil:
			a.settled = append(a.settled, model.KindStatus{Resource: r.String(), State: model.KindAbsent})
		}
	}
	for _, r := range served.resources {
		if s.readsCustom(r) {
			a.add(r, skips)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(served.failed)) {
		if needed[group] || !s.WorkloadsOnly && !isSystemGroup(group) && !extract.OnlyRecords(group, "") {
			a.settled = append(a.settled, failedGroup(group, served.failed[group], skips))
		}
	}
	return a, nil
}

func (a *agenda) add(r apiResource, skips skipList) {
	if skips.cover(r) {
		a.settled = append(a.settled, model.KindStatus{Resource: r.String(), State: model.KindSkipped})
	} else {
		a.kinds = append(a.kinds, r)
	}
}

func builtinResource(kind extract.Kind) apiResource {
	return apiResource{group: kind.Group, plural: kind.Plural, kind: kind.Name}
}

func (s Scan) builtinKinds() []extract.Kind {
	return slices.DeleteFunc(extract.Builtin(), func(kind extract.Kind) bool {
		switch kind.Name {
		case "Secret":
			return !s.Helm
		case "ConfigMap":
			return s.WorkloadsOnly && !s.Helm
		case "LimitRange":
			return s.UsersOnly
		}
		return s.WorkloadsOnly && !kind.Stock
	})
}

// readsCustom passes over what cannot be watched: every custom resource can,
// so that is a view which an aggregated API makes up on request.
func (s Scan) readsCustom(r apiResource) bool {
	if isPruner(r) {
		return !s.UsersOnly
	}
	if s.SkipRecords && extract.OnlyRecords(r.group, r.kind) {
		return false
	}
	return !s.WorkloadsOnly && !isSystemGroup(r.group) && r.can("list") && r.can("watch")
}

func isPruner(r apiResource) bool {
	return r.group == extract.PrunerGroup && r.kind == extract.PrunerKind
}

func failedGroup(group string, err error, skips skipList) model.KindStatus {
	status := model.KindStatus{Resource: wholeGroup(group), State: model.KindSkipped}
	if !slices.Contains(skips, status.Resource) {
		status.State, status.Problem = model.KindFailed, fmt.Sprintf("is not possible, as the cluster cannot say what kinds the group has: %v", err)
	}
	return status
}

// checkImageAPI lets a group that is down pass, since listing it tells more.
func (c *Client) checkImageAPI(served catalog) error {
	if _, ok := served.findKind(imageGroup, streamsResource.kind); ok || served.failed[imageGroup] != nil {
		return nil
	}
	return &statusError{code: http.StatusNotFound, notFound: true, message: c.cluster.Server + " does not serve the image API (image.openshift.io), so it has no integrated registry to prune\n" +
		"check that the context names an OpenShift cluster, or choose another with --context"}
}
