package sandbox

import (
	"fmt"
	"net/http"
	"testing"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestDiscovery(t *testing.T) {
	f := newFixture(t, Options{})
	f.Define("acme.example/v1beta1", "Widget", Namespaced)
	f.Define("acme.example/v1", "Widget", Namespaced)
	f.Uninstall("build.openshift.io")
	f.SetDown("batch", true)

	aggregated, legacy := map[string]string{}, map[string]string{}
	for _, group := range decoded[discoveryv2.APIGroupDiscoveryList](f.api("GET", "/apis", "", "Accept", aggregatedType)).Items {
		preferred := group.Versions[0]
		aggregated[group.Name] = fmt.Sprintf("%s %d %t", preferred.Version, len(preferred.Resources), preferred.Freshness == discoveryv2.DiscoveryFreshnessStale)
	}
	for _, group := range decoded[metav1.APIGroupList](f.api("GET", "/apis", "")).Groups {
		r := f.api("GET", "/apis/"+group.PreferredVersion.GroupVersion, "")
		legacy[group.Name] = fmt.Sprintf("%s %d %t", group.PreferredVersion.Version, len(decoded[metav1.APIResourceList](r).APIResources), r.status == http.StatusServiceUnavailable)
	}
	for group, want := range map[string]string{"apps": "v1 5 false", "acme.example": "v1 1 false", "batch": "v1 0 true", "build.openshift.io": ""} {
		equal(t, "version, kinds and failure of "+group, []string{aggregated[group], legacy[group]}, []string{want, want})
	}
}

func TestVersionsOfAKindShareItsObjects(t *testing.T) {
	f := newFixture(t, Options{})
	f.Define("acme.example/v1", "Widget", ClusterWide)
	f.Define("acme.example/v2", "Widget", ClusterWide)
	f.AddYAML("{apiVersion: acme.example/v1, kind: Widget, metadata: {name: one}}")
	const path = "/apis/acme.example/v2/widgets"
	equal(t, "version", decoded[metav1.TypeMeta](f.api("GET", path+"/one", "")).APIVersion, "acme.example/v2")
	f.Remove("CustomResourceDefinition", "widgets.acme.example")
	equal(t, "without its definition", f.api("GET", path, "").status, http.StatusNotFound)
}

func TestRights(t *testing.T) {
	f := newFixture(t, Options{})
	token := f.AddUser("dev", func(a Access) bool { return a.Verb == "list" && a.Namespace == "shop" })
	for name, login := range map[string][]string{"token": {"Authorization", "Bearer " + token}, "impersonation": {"Impersonate-User", "dev"}} {
		t.Run(name, func(t *testing.T) {
			equal(t, "own pods", f.api("GET", "/api/v1/namespaces/shop/pods", "", login...).status, http.StatusOK)
			equal(t, "all pods", f.api("GET", "/api/v1/pods", "", login...).status, http.StatusForbidden)
			who := f.api("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", "{}", login...)
			equal(t, "name", decoded[authenticationv1.SelfSubjectReview](who).Status.UserInfo.Username, "dev")
			for namespace, want := range map[string]bool{"shop": true, "": false} {
				body := `{"spec":{"resourceAttributes":{"verb":"list","namespace":"` + namespace + `"}}}`
				may := f.api("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", body, login...)
				equal(t, "review of "+namespace, decoded[authorizationv1.SelfSubjectAccessReview](may).Status.Allowed, want)
			}
		})
	}
	equal(t, "a wrong token", f.api("GET", "/api", "", "Authorization", "Bearer wrong").status, http.StatusUnauthorized)
	equal(t, "writes", len(f.Writes()), 0)
}

func TestHooksAndTheLog(t *testing.T) {
	f := newFixture(t, Options{})
	f.Hook(func(r Request) int {
		if r.Writes() {
			return http.StatusTooManyRequests
		}
		return 0
	})
	before := f.State()
	equal(t, "a read", f.api("GET", imagesPath, "").status, http.StatusOK)
	equal(t, "Retry-After", f.api("DELETE", imagesPath+"/"+f.digests[0], "").header.Get("Retry-After"), "1")
	equal(t, "a blob", f.registry("DELETE", "/admin/blobs/"+f.digests[0]).status, http.StatusTooManyRequests)
	equal(t, "state", f.State(), before)
	equal(t, "first request", f.Requests()[0].Lists("images"), true)
	equal(t, "first write", f.Writes()[0].Access, Access{Verb: "delete", Group: imageGroup, Version: "v1", Resource: "images", Name: f.digests[0]})
}
