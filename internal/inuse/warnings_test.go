package inuse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWarnings(t *testing.T) {
	for name, c := range map[string]struct {
		contents contents
		want     []string
	}{
		"all is held":              {contents{"in": "shop/api:1.4\napi:1.5\n"}, nil},
		"another registry's image": {contents{"in/a.yaml": deployment("API:1.4"), "in/b.yaml": deployment("quay.io/a/b:1")}, nil},
		"lines": {contents{"in": "shop/apy:1.4\nshop/api:V1\nshop/api:1.4\napi:2\n"}, []string{
			"in, line 2: shop/api:V1 keeps nothing: shop/api has no such tag or digest",
			"in, line 1: shop/apy:1.4 keeps nothing: this registry has no such image",
			"in, line 4: api:2 keeps nothing: this registry has no such image",
		}},
		"a path": {contents{"in": "image: {tag: 1.4}"}, []string{"in keeps nothing: it names no image that this registry has"}},
		"a field": {contents{"in/a.yaml": deployment("API:1.4"), "in/k.yaml": "images: [{name: web, newName: API, newTag: v1.4}]"}, []string{
			"in/k.yaml, images[0].newName: " + apiRepository + ":v1.4 keeps nothing: shop/api has no such tag or digest",
		}},
		"files that are not read": {contents{"in/a.yaml": deployment("API:1.4"), "in/prod.yaml": "", "in/cache.tgz": "\x1f\x8b"}, []string{
			"in has empty files, which keep nothing: prod.yaml",
			"in has archives, which are not read until you unpack them: cache.tgz",
		}},
		"a parameter": {contents{"in/a.yaml": deployment("API:${TAG}"), "in/b.yaml": deployment("quay.io/a/b:${TAG}")}, []string{
			"every revision of " + apiRepository + " is kept, because its tag is a parameter or is not given in in/a.yaml; to keep less, give the rendered manifests",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, warning := range mustRead(t, c.contents, "in").Warnings(registry(t)) {
				got = append(got, strings.TrimPrefix(strings.ReplaceAll(warning, `\`, "/"), "--in-use: "))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestALongListFloodsNobodyAndHidesNoSlip(t *testing.T) {
	var list strings.Builder
	for i := range 500 {
		fmt.Fprintf(&list, "quay.io/other/image:%d\n", i)
	}
	warnings := mustRead(t, contents{"in": list.String() + "shop/api:V1\nshop/api:1.4\n"}, "in").Warnings(registry(t))
	if len(warnings) != 22 || !strings.Contains(warnings[0], "shop/api:V1") || !strings.Contains(warnings[21], "480 more lines") {
		t.Errorf("got %q", warnings)
	}
}
