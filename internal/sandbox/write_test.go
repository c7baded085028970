package sandbox

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	imagev1 "github.com/openshift/api/image/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// putStream edits a fresh copy of shop/api, and sends it to the stream or its subresource.
func (f fixture) putStream(subresource string, edit func(*imagev1.ImageStream)) reply {
	s := decoded[imagev1.ImageStream](f.api("GET", streamPath, ""))
	edit(&s)
	return f.api("PUT", streamPath+subresource, string(must(json.Marshal(s))))
}

func TestStreamUpdates(t *testing.T) {
	type kept struct {
		Labels, SpecTags, StatusTags int
		Local                        bool
	}
	for route, want := range map[string]kept{
		"/status":            {SpecTags: 1},
		"":                   {StatusTags: 2},
		"/status?dryRun=All": {Labels: 1, SpecTags: 1, StatusTags: 2, Local: true},
	} {
		f := newFixture(t, Options{})
		f.Alias("shop/api:stable", "latest")
		f.EditStream("shop/api", func(s *imagev1.ImageStream) { s.Labels, s.Spec.LookupPolicy.Local = map[string]string{"a": "b"}, true })
		r := f.putStream(route, func(s *imagev1.ImageStream) {
			s.Labels, s.Spec, s.Status = nil, imagev1.ImageStreamSpec{}, imagev1.ImageStreamStatus{}
		})
		equal(t, "status", r.status, http.StatusOK)
		s := decoded[imagev1.ImageStream](f.api("GET", streamPath, ""))
		equal(t, "after a slim PUT to "+route, kept{len(s.Labels), len(s.Spec.Tags), len(s.Status.Tags), s.Spec.LookupPolicy.Local}, want)
		equal(t, "public repository", s.Status.PublicDockerImageRepository, f.RegistryHost+"/shop/api")
	}
}

func TestStatusUpdateNeedsTheCurrentVersion(t *testing.T) {
	f := newFixture(t, Options{})
	for version, want := range map[string]int{"": http.StatusUnprocessableEntity, "1": http.StatusConflict} {
		equal(t, "version "+version, f.putStream("/status", func(s *imagev1.ImageStream) { s.ResourceVersion = version }).status, want)
	}
}

func TestUnknownFieldsSurviveAnUpdate(t *testing.T) {
	f := newFixture(t, Options{})
	f.Edit("ImageStream", "shop/api", func(s *unstructured.Unstructured) { setField(s, "new", "spec", "future") })
	f.api("PUT", streamPath+"/status", string(f.api("GET", streamPath, "").body))
	got, _, _ := unstructured.NestedString(f.Get("ImageStream", "shop/api").Object, "spec", "future")
	equal(t, "the field", got, "new")
}

func TestATagWithASpecIsImportedAgain(t *testing.T) {
	f := newFixture(t, Options{})
	digest := f.Import("shop/api:base", "registry.example.com:5000/org/base:1", Image{Age: Day})
	clearStatus := func(s *imagev1.ImageStream) { s.Status.Tags = nil }
	f.putStream("/status", clearStatus)
	equal(t, "with its spec", f.State().Tags, map[string][]string{"shop/api:base": {digest}})
	equal(t, "source", f.image(digest).DockerImageReference, "registry.example.com:5000/org/base@"+digest)

	f.putStream("", func(s *imagev1.ImageStream) { s.Spec.Tags = nil })
	f.putStream("/status", clearStatus)
	equal(t, "without it", f.State().Tags, map[string][]string{})
}

func TestDeleteImage(t *testing.T) {
	for name, test := range map[string]struct {
		body   string
		status int
		stays  bool
	}{
		"plain":           {"", http.StatusOK, false},
		"its UID":         {`{"preconditions":{"uid":"UID"}}`, http.StatusOK, false},
		"another UID":     {`{"preconditions":{"uid":"other"}}`, http.StatusConflict, true},
		"another version": {`{"preconditions":{"resourceVersion":"1"}}`, http.StatusConflict, true},
		"a dry run":       {`{"dryRun":["All"]}`, http.StatusOK, true},
		"bad options":     {`{`, http.StatusBadRequest, true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, Options{})
			body := strings.Replace(test.body, "UID", string(f.Get("Image", f.digests[0]).GetUID()), 1)
			equal(t, "status", f.api("DELETE", imagesPath+"/"+f.digests[0], body).status, test.status)
			equal(t, "stays", f.HasImage(f.digests[0]), test.stays)
		})
	}
}

func TestDeletingATagIgnoresTheResourceVersion(t *testing.T) {
	f := newFixture(t, Options{})
	path := "/apis/image.openshift.io/v1/namespaces/shop/imagestreamtags/api:latest"
	equal(t, "its image", decoded[imagev1.ImageStreamTag](f.api("GET", path, "")).Image.Name, f.digests[4])
	equal(t, "status", f.api("DELETE", path, `{"preconditions":{"resourceVersion":"1"}}`).status, http.StatusOK)
	equal(t, "revisions", f.Revisions("shop/api:latest"), nil)
	equal(t, "again", f.api("DELETE", path, "").status, http.StatusNotFound)
}

func TestAFinalizerHoldsAnObject(t *testing.T) {
	const path, body = "/api/v1/namespaces/shop/configmaps", `{"metadata":{"name":"held","finalizers":["example.com/hold"]}}`
	for patchType, patch := range map[string]string{
		"application/merge-patch+json": `{"metadata":{"finalizers":null}}`,
		"application/json-patch+json":  `[{"op":"remove","path":"/metadata/finalizers/0"}]`,
	} {
		f := newFixture(t, Options{})
		equal(t, "create", f.api("POST", path, body).status, http.StatusCreated)
		equal(t, "create again", f.api("POST", path, body).status, http.StatusConflict)
		f.api("DELETE", path+"/held", "")
		equal(t, "terminating", f.Get("ConfigMap", "shop/held").GetDeletionTimestamp() != nil, true)
		f.api("PATCH", path+"/held", patch, "Content-Type", patchType)
		equal(t, "after "+patchType, f.api("GET", path+"/held", "").status, http.StatusNotFound)
	}
}

func TestTagging(t *testing.T) {
	f := newFixture(t, Options{})
	f.Alias("shop/api:stable", "latest")
	pushed := f.Push("shop/api:latest", Image{Name: "same"})
	version := f.Get("Image", pushed).GetResourceVersion()
	f.Push("shop/api:latest", Image{Name: "same"})
	want := append(slices.Clone(f.digests), pushed)
	slices.Reverse(want)
	equal(t, "a repeated push adds no revision", f.Revisions("shop/api:latest"), want)
	equal(t, "nor touches the Image", f.Get("Image", pushed).GetResourceVersion(), version)
	equal(t, "the alias follows", f.Revisions("shop/api:stable"), want[:2])
}
