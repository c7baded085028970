package kube

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// discoveryRoot is the answer of /api or /apis. An older server only names its
// versions or groups; a newer one gives Items, with every kind.
type discoveryRoot struct {
	Versions []string
	Groups   []metav1.APIGroup
	Items    []struct {
		Metadata struct{ Name string }
		Versions []aggregatedVersion
	}
}

type aggregatedVersion struct {
	Version, Freshness string
	Resources          []struct {
		Resource, Scope string
		ResponseKind    struct{ Kind string }
		Verbs           []string
	}
}

// versions returns each group's versions, the preferred one first.
func (root discoveryRoot) versions() []servedVersion {
	var all []servedVersion
	for _, version := range root.Versions {
		all = append(all, servedVersion{version: version})
	}
	for _, group := range root.Groups {
		preferred := group.PreferredVersion.Version
		if preferred != "" {
			all = append(all, servedVersion{group: group.Name, version: preferred})
		}
		for _, v := range group.Versions {
			if v.Version != preferred {
				all = append(all, servedVersion{group: group.Name, version: v.Version})
			}
		}
	}
	for _, group := range root.Items {
		for _, v := range group.Versions {
			all = append(all, v.served(group.Metadata.Name))
		}
	}
	return all
}

func (v aggregatedVersion) served(group string) servedVersion {
	served := servedVersion{group: group, version: v.Version}
	if v.Freshness == "Stale" {
		served.err = fmt.Errorf("the server of %s/%s is not answering", group, v.Version)
	}
	for _, r := range v.Resources {
		if r.ResponseKind.Kind != "" { // else it only holds subresources
			served.resources = append(served.resources, apiResource{
				group: group, version: v.Version, plural: r.Resource, kind: r.ResponseKind.Kind,
				namespaced: r.Scope == "Namespaced", verbs: r.Verbs,
			})
		}
	}
	return served
}
