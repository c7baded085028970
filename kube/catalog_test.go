package kube

import (
	"slices"
	"testing"
	"time"
)

func TestAKindMapsToTheResourceThatCanBeListed(t *testing.T) {
	const group = "template.openshift.io"
	stored := apiResource{group: group, version: "v1", plural: "templates", kind: "Template", verbs: []string{"get", "list", "watch"}}
	action := apiResource{group: group, version: "v1", plural: "processedtemplates", kind: "Template", verbs: []string{"create"}}
	unlistable := apiResource{group: group, version: "v2", plural: "templates", kind: "Template", verbs: []string{"get"}}
	for name, resources := range map[string][]apiResource{
		"the action first":         {action, stored},
		"the action last":          {stored, action},
		"a version without a list": {unlistable, action, stored},
	} {
		t.Run(name, func(t *testing.T) {
			served := newCatalog([]servedVersion{{group: group, resources: resources}}, time.Time{})
			if got := served.resources; len(got) != 1 || got[0].path("", "") != stored.path("", "") {
				t.Errorf("resources = %+v", got)
			}
			a, err := Scan{Skip: []string{action.String()}}.agenda(served)
			isRead := slices.ContainsFunc(a.kinds, func(r apiResource) bool { return r.plural == "templates" })
			if err != nil || !isRead || len(a.warnings) > 0 {
				t.Errorf("with the action skipped: kinds %v, warnings %q, error %v", a.kinds, a.warnings, err)
			}
		})
	}
}
