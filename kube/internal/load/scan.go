package load

import (
	"fmt"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// Scan has the fields of kube.Scan.
type Scan struct {
	WorkloadsOnly bool
	Skip          []string
	Helm          bool
	UsersOnly     bool
	SkipRecords   bool
	Namespace     string
	Progress      func(model.KindStatus)
}

// Plan is what a scan comes to on one cluster, apart from streams and images.
type Plan struct {
	Kinds []api.Resource
	// Unlisted holds the kinds and groups that will not be listed.
	Unlisted []model.KindStatus
	warnings []string
}

// NewPlan decides which kinds to list.
func NewPlan(s Scan, served api.Catalog) (Plan, error) {
	skips, warnings, err := api.ParseSkips(s.Skip, served)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{warnings: warnings}
	needed := map[string]bool{} // the groups with a built-in kind that is not skipped
	for _, kind := range s.builtinKinds() {
		r, isServed := served.FindKind(kind.Group, kind.Name)
		if !isServed {
			r = api.BuiltinResource(kind)
		}
		needed[r.Group] = needed[r.Group] || !skips.Covers(r)
		switch {
		case isServed || skips.Covers(r):
			p.add(r, skips)
		case served.Failed[r.Group] == nil:
			p.Unlisted = append(p.Unlisted, model.KindStatus{Resource: r.String(), State: model.KindAbsent})
		}
	}
	for _, r := range served.Resources {
		if s.readsCustom(r) {
			p.add(r, skips)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(served.Failed)) {
		if needed[group] || !s.WorkloadsOnly && !extract.IsSystemGroup(group) && !extract.OnlyRecords(group, "") {
			p.Unlisted = append(p.Unlisted, failedGroup(group, served.Failed[group], skips))
		}
	}
	if s.Namespace != "" {
		p.limitToNamespace()
	}
	return p, nil
}

func (p *Plan) add(r api.Resource, skips api.SkipList) {
	if skips.Covers(r) {
		p.Unlisted = append(p.Unlisted, model.KindStatus{Resource: r.String(), State: model.KindSkipped})
	} else {
		p.Kinds = append(p.Kinds, r)
	}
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
func (s Scan) readsCustom(r api.Resource) bool {
	if isPruner(r) {
		return !s.UsersOnly
	}
	if s.SkipRecords && extract.OnlyRecords(r.Group, r.Kind) {
		return false
	}
	return !s.WorkloadsOnly && !extract.IsSystemGroup(r.Group) && r.Can("list") && r.Can("watch")
}

func isPruner(r api.Resource) bool {
	return r.Group == extract.PrunerGroup && r.Kind == extract.PrunerKind
}

func failedGroup(group string, err error, skips api.SkipList) model.KindStatus {
	status := model.KindStatus{Resource: api.WholeGroup(group), State: model.KindSkipped}
	if !slices.Contains(skips, status.Resource) {
		status.State, status.Problem = model.KindFailed, fmt.Sprintf("is not possible, as the cluster cannot say what kinds the group has: %v", err)
	}
	return status
}
