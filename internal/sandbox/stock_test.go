package sandbox

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

func fetchJSON[T any](t *testing.T, s *Server, path string) (body T) {
	t.Helper()
	response, err := must(rest.HTTPClientFor(s.Config())).Get(s.URL + path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.NewDecoder(response.Body).Decode(&body); err != nil {
		t.Fatal(err)
	}
	return body
}

func TestDiscoveryIsThatOfAStockCluster(t *testing.T) {
	s := Serve(t, New(time.Now()), Options{})
	groups := fetchJSON[metav1.APIGroupList](t, s, "/apis")
	served, templates := 0, ""
	for _, group := range groups.Groups {
		for _, version := range group.Versions {
			list := fetchJSON[metav1.APIResourceList](t, s, "/apis/"+version.GroupVersion)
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

func TestWhatCannotBeListedIsRefusedAsOnARealServer(t *testing.T) {
	s := Serve(t, New(time.Now()), Options{})
	for path, want := range map[string]string{
		"template.openshift.io/v1/brokertemplateinstances":         "200 application/json",
		"template.openshift.io/v1/namespaces/a/processedtemplates": "405 application/json",
		"template.openshift.io/v1/processedtemplates":              "404 application/json",
		"template.openshift.io/v1/unknowns":                        "404 application/json",
		"unknown.example/v1/unknowns":                              "404 text/plain; charset=utf-8",
	} {
		response, err := must(rest.HTTPClientFor(s.Config())).Get(s.URL + "/apis/" + path)
		check(err)
		if got := fmt.Sprint(response.StatusCode, " ", response.Header.Get("Content-Type")); got != want {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
		check(response.Body.Close())
	}
}
