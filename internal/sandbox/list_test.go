package sandbox

import (
	"net/http"
	"strconv"
	"testing"

	imagev1 "github.com/openshift/api/image/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

func TestPagesAreOneSnapshot(t *testing.T) {
	for _, contentType := range []string{jsonType, protobufType} {
		t.Run(contentType, func(t *testing.T) {
			f := newFixture(t, Options{PageSize: 2})
			want, got, pages := f.State().Images, []string{}, 0
			for token := ""; pages == 0 || token != ""; pages++ {
				var page imagev1.ImageList
				var gotType string
				request := f.rest(contentType).Get().AbsPath(imagesPath).Param("limit", "500").Param("continue", token)
				check(request.Do(t.Context()).ContentType(&gotType).Into(&page))
				equal(t, "content type", gotType, contentType)
				for _, image := range page.Items {
					got = append(got, image.Name)
				}
				token = page.Continue
				f.Store("shop/api", Image{})
			}
			equal(t, "images", got, want)
			equal(t, "pages", pages, 3)
		})
	}
}

func TestProtobufListIsWhatTheGeneratedCodeWrites(t *testing.T) {
	f := newFixture(t, Options{})
	list := decoded[imagev1.ImageList](f.api("GET", imagesPath, ""))
	envelope := runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "image.openshift.io/v1", Kind: "ImageList"}, Raw: must(list.Marshal())}
	equal(t, "body", string(f.api("GET", imagesPath, "", "Accept", protobufType).body), protobufMagic+string(must(envelope.Marshal())))
}

func TestMetadataOnlyLists(t *testing.T) {
	f := newFixture(t, Options{})
	f.Define("acme.example/v1", "Widget", ClusterWide)
	f.AddYAML("{apiVersion: acme.example/v1, kind: Widget, metadata: {name: one}, spec: {size: 3}}")
	for _, contentType := range []string{jsonType, protobufType} {
		var list metav1.PartialObjectMetadataList
		check(f.rest(contentType).Get().AbsPath("/apis/acme.example/v1/widgets").
			SetHeader("Accept", contentType+";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1").Do(t.Context()).Into(&list))
		equal(t, contentType, list.Items[0].Name, "one")
	}
}

func TestNegotiation(t *testing.T) {
	for name, test := range map[string]struct {
		options      Options
		path, accept string
		want         string
	}{
		"built-in":                  {Options{}, "/api/v1/pods", protobufType + ", " + jsonType, "200 " + protobufType},
		"a JSON-only server":        {Options{JSONOnly: true}, "/api/v1/pods", protobufType + ", " + jsonType, "200 " + jsonType},
		"a custom kind":             {Options{}, "/apis/acme.example/v1/widgets", protobufType + ", " + jsonType, "200 " + jsonType},
		"a custom kind, no JSON":    {Options{}, "/apis/acme.example/v1/widgets", protobufType, "406 " + jsonType},
		"a table, or else the list": {Options{}, "/api/v1/pods", jsonType + ";as=Table," + protobufType, "200 " + protobufType},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, test.options)
			f.Define("acme.example/v1", "Widget", Namespaced)
			r := f.api("GET", test.path, "", "Accept", test.accept)
			equal(t, "reply", strconv.Itoa(r.status)+" "+r.header.Get("Content-Type"), test.want)
		})
	}
}

func TestSelectors(t *testing.T) {
	f := newFixture(t, Options{})
	f.AddYAML(`
{apiVersion: v1, kind: Secret, type: helm, metadata: {namespace: a, name: one, labels: {owner: helm}}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: b, name: two}}`)
	for path, want := range map[string][]string{
		"/secrets":                                 {"one", "two"},
		"/namespaces/b/secrets":                    {"two"},
		"/secrets?labelSelector=owner%3Dhelm":      {"one"},
		"/secrets?labelSelector=!owner":            {"two"},
		"/secrets?fieldSelector=type%3Dhelm":       {"one"},
		"/secrets?fieldSelector=metadata.name%3Dx": nil,
	} {
		var got []string
		for _, item := range decoded[metav1.PartialObjectMetadataList](f.api("GET", "/api/v1"+path, "")).Items {
			got = append(got, item.Name)
		}
		equal(t, path, got, want)
	}
}

func TestOldPageTokensExpire(t *testing.T) {
	f := newFixture(t, Options{})
	token := decoded[imagev1.ImageList](f.api("GET", imagesPath+"?limit=1", "")).Continue
	for range f.lists.recent {
		f.keep(listing{})
	}
	equal(t, "an old token", f.api("GET", imagesPath+"?continue="+token, "").status, http.StatusGone)
	equal(t, "no token of ours", f.api("GET", imagesPath+"?continue=x", "").status, http.StatusBadRequest)
}

func TestWatch(t *testing.T) {
	for _, contentType := range []string{jsonType, protobufType} {
		t.Run(contentType, func(t *testing.T) {
			f := newFixture(t, Options{})
			version := decoded[imagev1.ImageList](f.api("GET", imagesPath, "")).ResourceVersion
			start := func() <-chan watch.Event {
				w := must(f.rest(contentType).Get().AbsPath(imagesPath).Param("watch", "true").Param("resourceVersion", version).Watch(t.Context()))
				t.Cleanup(w.Stop)
				return w.ResultChan()
			}
			pushed := f.Push("shop/api:latest", Image{})
			events := start()
			f.Remove("Image", f.digests[0])
			for _, want := range []string{"ADDED " + pushed, "DELETED " + f.digests[0]} {
				event := <-events
				equal(t, "event", string(event.Type)+" "+event.Object.(*imagev1.Image).Name, want)
			}
			f.Compact()
			equal(t, "after compaction", (<-start()).Object.(*metav1.Status).Code, http.StatusGone)
		})
	}
}
