package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

func fetchJSON[T any](t *testing.T, s *Server, path string) (body T, status int) {
	t.Helper()
	response, err := must(rest.HTTPClientFor(s.Config())).Get(s.URL + path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.NewDecoder(response.Body).Decode(&body); err != nil {
		t.Fatal(err)
	}
	return body, response.StatusCode
}

func TestDiscoveryIsThatOfAStockCluster(t *testing.T) {
	s := Serve(t, New(time.Now()), Options{})
	groups, _ := fetchJSON[metav1.APIGroupList](t, s, "/apis")
	served, templates := 0, ""
	for _, group := range groups.Groups {
		for _, version := range group.Versions {
			list, _ := fetchJSON[metav1.APIResourceList](t, s, "/apis/"+version.GroupVersion)
			served += len(list.APIResources)
			for _, r := range list.APIResources {
				if r.Kind == "Template" {
					templates += fmt.Sprintf("%s has %d verbs; ", r.Name, len(r.Verbs))
				}
			}
		}
	}
	if served < 220 || templates != "processedtemplates has 1 verbs; templates has 8 verbs; " {
		t.Errorf("%d resources outside the core group; %s", served, templates)
	}
}

func TestAResourceAllowsOnlyItsVerbs(t *testing.T) {
	s := Serve(t, New(time.Now()), Options{})
	for plural, want := range map[string]int{
		"processedtemplates": http.StatusMethodNotAllowed, "templates": http.StatusOK, "brokertemplateinstances": http.StatusOK,
	} {
		if _, status := fetchJSON[struct{}](t, s, "/apis/template.openshift.io/v1/"+plural); status != want {
			t.Errorf("listing %s: %d, want %d", plural, status, want)
		}
	}
}
