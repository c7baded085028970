package load

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/kube/internal/api"
)

func TestAKindMapsToTheResourceThatCanBeListed(t *testing.T) {
	const group = "template.openshift.io"
	stored := api.Resource{Group: group, Version: "v1", Plural: "templates", Kind: "Template", Verbs: []string{"get", "list", "watch"}}
	action := api.Resource{Group: group, Version: "v1", Plural: "processedtemplates", Kind: "Template", Verbs: []string{"create"}}
	unlistable := api.Resource{Group: group, Version: "v2", Plural: "templates", Kind: "Template", Verbs: []string{"get"}}
	for name, resources := range map[string][]api.Resource{
		"the action first":         {action, stored},
		"the action last":          {stored, action},
		"a version without a list": {unlistable, action, stored},
	} {
		t.Run(name, func(t *testing.T) {
			served := api.NewCatalog([]api.ServedVersion{{Group: group, Resources: resources}}, time.Time{})
			if got := served.Resources; len(got) != 1 || got[0].Path("", "") != stored.Path("", "") {
				t.Errorf("resources = %+v", got)
			}
			a, err := NewPlan(Scan{Skip: []string{action.String()}}, served)
			isRead := slices.ContainsFunc(a.Kinds, func(r api.Resource) bool { return r.Plural == "templates" })
			if err != nil || !isRead || len(a.warnings) > 0 {
				t.Errorf("with the action skipped: kinds %v, warnings %q, error %v", a.Kinds, a.warnings, err)
			}
		})
	}
}

func TestViewsOfAggregatedAPIsAreNotScanned(t *testing.T) {
	stored, view := []string{"list", "watch"}, []string{"get", "list"}
	a, err := NewPlan(Scan{}, api.Catalog{Resources: []api.Resource{
		{Group: "acme.example", Plural: "widgets", Verbs: stored},
		{Group: "acme.example", Plural: "widgetviews", Verbs: view},
		{Group: "project.openshift.io", Plural: "projects", Verbs: stored},
		{Group: "events.k8s.io", Plural: "events", Verbs: stored},
		{Plural: "events", Verbs: stored},
	}})
	if got := fmt.Sprint(a.Kinds); err != nil || got != "[widgets.acme.example]" {
		t.Errorf("kinds = %s, %v", got, err)
	}
}
