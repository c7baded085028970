package model

import (
	"slices"
	"strings"
	"testing"
)

var (
	digestA  = "sha256:" + strings.Repeat("a", 64)
	digest5  = "sha512:" + strings.Repeat("5", 128)
	registry = "image-registry.openshift-image-registry.svc:5000"
)

func TestParseImageRef(t *testing.T) {
	for text, want := range map[string][4]string{
		"api":                           {"", "api"},
		"my.app:v1":                     {"", "my.app", "v1"},
		"shop/api":                      {"", "shop/api"},
		"localhost/api":                 {"localhost", "api"},
		registry + "/shop/api:V_1.0-rc": {registry, "shop/api", "V_1.0-rc"},
		"[::1]:5000/a/b/c":              {"[::1]:5000", "a/b/c"},
		"Quay.example/a:1@" + digestA:   {"Quay.example", "a", "1", digestA},
		"a@" + digest5:                  {"", "a", "", digest5},
		digestA:                         {"", "", "", digestA},
	} {
		ref, err := ParseImageRef(text)
		if got := [4]string{ref.Host, ref.Path, ref.Tag, ref.Digest.String()}; err != nil || got != want {
			t.Errorf("%s gives %q, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", " api", "api ", "Api", "a//b", "a/", "/a", "a:", "a:-1", "a:" + strings.Repeat("t", 129), "h:port/a", "https://h.example/a",
		"a@", "a@sha256:abc", "a@" + strings.ToUpper(digestA), "a@" + digestA + "0", "@" + digestA, strings.Repeat("a", 256), "${IMAGE}",
	} {
		if ref, err := ParseImageRef(text); err == nil {
			t.Errorf("%q parses as %+v", text, ref)
		}
	}
}

func found(text string) (refs []string) {
	for ref := range FindImageRefs(text) {
		refs = append(refs, ref.String())
	}
	return refs
}

func TestFindImageRefs(t *testing.T) {
	tagged, pinned := registry+"/shop/api:v1", registry+"/shop/api@"+digestA
	for _, ref := range []string{tagged, pinned, "route.example/shop/api", "route.example/shop/api:1.2@" + digestA, "shop/api:42"} {
		for _, around := range []string{
			"%", "docker://%", "oci+native://%", "--image=%", "-Dimage:%", "a=b:1;api=%;", `{"image":"%"}`, "FROM % AS build", "${IMAGE:-%}",
			"see %.", "x.example/a/b:1,%,", "x.example/a/b@" + digestA + ":%", "image: '%'\n", "containers-storage:%", "<%>", "port:8080 %",
		} {
			if text := strings.Replace(around, "%", ref, 1); !slices.Contains(found(text), ref) {
				t.Errorf("in %q it finds only %q", text, found(text))
			}
		}
	}
	for text, want := range map[string]string{
		`route.example\/shop\/api:v1`:              "route.example/shop/api:v1",
		"$(REGISTRY)/shop/api:v1":                  "shop/api:v1",
		"${REGISTRY}/shop/api":                     "shop/api",
		"${REGISTRY}:5000/shop/api:v1":             "5000/shop/api:v1",
		"${IMAGE}@" + digestA:                      digestA,
		"https://h.example/v2/a/blobs/" + digestA:  digestA,
		"oci://route.example/shop/api:v1/model.gz": "route.example/shop/api:v1",
		"api:v1": "api:v1",
	} {
		if !slices.Contains(found(text), want) {
			t.Errorf("in %q it finds only %q", text, found(text))
		}
	}
	for _, text := range []string{"apps/v1", "/etc/ssl/certs", "app.kubernetes.io/name", "https://git.example/shop/api", "plain words"} {
		if refs := found(text); refs != nil {
			t.Errorf("in %q it finds %q", text, refs)
		}
	}
}

func FuzzParseImageRef(f *testing.F) {
	for _, seed := range []string{registry + "/shop/api:v1@" + digestA, "a@" + digest5, digestA, "[::1]:5/a", "localhost/a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if ref, err := ParseImageRef(text); err == nil && ref.String() != text {
			t.Errorf("%q comes back as %q", text, ref)
		}
	})
}

// FuzzFindImageRefs plants a reference between any two texts. It must be found,
// and all that is found must parse.
func FuzzFindImageRefs(f *testing.F) {
	f.Add("a=b:1;", ";x", "v1")
	f.Add("docker://h:5000/a@"+digestA, "sha256:", "1.")
	f.Fuzz(func(t *testing.T, before, after, tag string) {
		for ref := range FindImageRefs(before + tag + after) {
			if again, err := ParseImageRef(ref.String()); err != nil || again.Digest != ref.Digest {
				t.Errorf("it finds %+v, which parses as %+v, %v", ref, again, err)
			}
		}
		if text := before + digestA + after; !slices.ContainsFunc(slices.Collect(FindImageRefs(text)), func(r ImageRef) bool { return r.Digest.String() == digestA }) {
			t.Errorf("the digest in %q is missed", text)
		}
		if ref := registry + "/shop/api:" + tag; tag != "" && leadingTag(tag) == tag && !slices.Contains(found(before+" "+ref+" "+after), ref) {
			t.Errorf("%s is missed after %q", ref, before)
		}
	})
}
