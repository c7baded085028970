package sandbox

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
)

const aggregatedType = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"

func (s *Server) discover(w http.ResponseWriter, r Request) error {
	var groups []discoveryv2.APIGroupDiscovery
	path := strings.TrimSuffix(r.Path, "/")
	isRoot := path == "/api" || path == "/apis"
	if isRoot {
		groups = slices.DeleteFunc(s.groups(), func(g discoveryv2.APIGroupDiscovery) bool { return (g.Name == "") != (path == "/api") })
	}
	switch {
	case path == "/version":
		writeJSON(w, http.StatusOK, version.Info{Major: "1", Minor: "34", GitVersion: "v1.34.0"})
	case isRoot && !s.options.JSONOnly && strings.Contains(r.Header.Get("Accept"), aggregatedType):
		write(w, http.StatusOK, aggregatedType, must(json.Marshal(discoveryv2.APIGroupDiscoveryList{
			TypeMeta: metav1.TypeMeta{APIVersion: "apidiscovery.k8s.io/v2", Kind: "APIGroupDiscoveryList"}, Items: groups,
		})))
	case path == "/api":
		writeJSON(w, http.StatusOK, metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}})
	case path == "/apis":
		writeJSON(w, http.StatusOK, groupList(groups))
	default:
		return s.discoverVersion(w, path)
	}
	return nil
}

func (s *Server) discoverVersion(w http.ResponseWriter, path string) error {
	gv, _, _ := splitAPIPath(path)
	list := metav1.APIResourceList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: gv.String()}
	for _, r := range s.cluster.discoverable() {
		if r.GroupVersion() != gv {
			continue
		}
		found := metav1.APIResource{Name: r.plural, SingularName: strings.ToLower(r.Kind), Namespaced: r.scope == Namespaced, Kind: r.Kind, Verbs: r.verbs, ShortNames: shortNames[r.plural]}
		list.APIResources = append(list.APIResources, found)
		if r.Kind == streamKind {
			list.APIResources = append(list.APIResources, metav1.APIResource{Name: r.plural + "/status", Namespaced: true, Kind: r.Kind, Verbs: []string{"get", "patch", "update"}})
		}
	}
	if len(list.APIResources) == 0 {
		return errNoRoute()
	}
	writeJSON(w, http.StatusOK, list)
	return nil
}

// shortNames are those that people type at a served demo.
var shortNames = map[string][]string{
	"imagestreams": {"is"}, "imagestreamtags": {"istag"}, "pods": {"po"}, "deployments": {"deploy"}, "deploymentconfigs": {"dc"},
	"statefulsets": {"sts"}, "daemonsets": {"ds"}, "replicasets": {"rs"}, "cronjobs": {"cj"}, "buildconfigs": {"bc"}, "namespaces": {"ns"},
}

// discoverable returns the stock resources in their order, and then the others. It takes the lock.
func (c *Cluster) discoverable() []resource {
	defer c.lock()()
	all := slices.Clone(c.stock)
	for _, r := range c.resources {
		if !slices.ContainsFunc(c.stock, r.sameAddress) {
			all = append(all, r)
		}
	}
	return all
}

// groups returns every group, with its preferred version first.
func (s *Server) groups() []discoveryv2.APIGroupDiscovery {
	var groups []discoveryv2.APIGroupDiscovery
	for _, r := range s.cluster.discoverable() {
		group := findOrAdd(&groups, discoveryv2.APIGroupDiscovery{ObjectMeta: metav1.ObjectMeta{Name: r.Group}},
			func(g discoveryv2.APIGroupDiscovery) bool { return g.Name == r.Group })
		served := findOrAdd(&group.Versions, discoveryv2.APIVersionDiscovery{Version: r.Version, Freshness: discoveryv2.DiscoveryFreshnessCurrent},
			func(v discoveryv2.APIVersionDiscovery) bool { return v.Version == r.Version })
		if s.isDown(r.Group) {
			served.Freshness = discoveryv2.DiscoveryFreshnessStale
			continue
		}
		served.Resources = append(served.Resources, discoveryv2.APIResourceDiscovery{
			Resource: r.plural, SingularResource: strings.ToLower(r.Kind), Scope: discoveryv2.ResourceScope(r.scope),
			ResponseKind: new(metav1.GroupVersionKind(r.GroupVersionKind)), Verbs: r.verbs, ShortNames: shortNames[r.plural],
		})
	}
	for _, group := range groups {
		slices.SortFunc(group.Versions, func(a, b discoveryv2.APIVersionDiscovery) int {
			return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
		})
	}
	return groups
}

func findOrAdd[T any](list *[]T, missing T, matches func(T) bool) *T {
	i := slices.IndexFunc(*list, matches)
	if i < 0 {
		i, *list = len(*list), append(*list, missing)
	}
	return &(*list)[i]
}

func groupList(groups []discoveryv2.APIGroupDiscovery) metav1.APIGroupList {
	list := metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}}
	for _, g := range groups {
		group := metav1.APIGroup{Name: g.Name}
		for _, v := range g.Versions {
			group.Versions = append(group.Versions, metav1.GroupVersionForDiscovery{GroupVersion: g.Name + "/" + v.Version, Version: v.Version})
		}
		group.PreferredVersion = group.Versions[0]
		list.Groups = append(list.Groups, group)
	}
	return list
}
