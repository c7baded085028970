package api

import (
	"fmt"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// discoveryRoot is the answer of /api or /apis. An older server only names its
// versions or groups; a newer one gives Items, with every kind.
type discoveryRoot struct {
	Versions []string
	Groups   []metav1.APIGroup
	Items    []discoveryv2.APIGroupDiscovery
}

// versions returns each group's versions, the preferred one first.
func (root discoveryRoot) versions() []ServedVersion {
	var all []ServedVersion
	for _, version := range root.Versions {
		all = append(all, ServedVersion{version: version})
	}
	for _, group := range root.Groups {
		preferred := group.PreferredVersion.Version
		if preferred != "" {
			all = append(all, ServedVersion{Group: group.Name, version: preferred})
		}
		for _, v := range group.Versions {
			if v.Version != preferred {
				all = append(all, ServedVersion{Group: group.Name, version: v.Version})
			}
		}
	}
	for _, group := range root.Items {
		for _, v := range group.Versions {
			all = append(all, aggregatedVersion(group.Name, v))
		}
	}
	return all
}

func aggregatedVersion(group string, v discoveryv2.APIVersionDiscovery) ServedVersion {
	served := ServedVersion{Group: group, version: v.Version}
	if v.Freshness == discoveryv2.DiscoveryFreshnessStale {
		served.err = fmt.Errorf("the server of %s/%s is not answering", group, v.Version)
	}
	for _, r := range v.Resources {
		if r.ResponseKind != nil && r.ResponseKind.Kind != "" { // else it only holds subresources
			served.Resources = append(served.Resources, Resource{
				Group: group, Version: v.Version, Plural: r.Resource, Kind: r.ResponseKind.Kind,
				Namespaced: r.Scope == discoveryv2.ScopeNamespace, Verbs: r.Verbs,
			})
		}
	}
	return served
}
