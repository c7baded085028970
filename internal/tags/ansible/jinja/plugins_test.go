package jinja

import "testing"

func TestAnImageMovesToTheHostOfOregURL(t *testing.T) {
	const image, template = "quay.io/tools/etcd:v3", "{{ image | lib_utils_oo_oreg_image(url) }}"
	for _, test := range []struct{ image, url, want string }{
		{image, "None", image},
		{image, "mirror.example:5000/origin/origin-${component}", "mirror.example:5000/tools/etcd:v3"},
		{image, "mirror.example/site/origin/origin-${component}", "mirror.example/site/tools/etcd:v3"},
		{image, "mirror.example/origin-${component}", "mirror.example/tools/etcd:v3"},
		{image, "origin/origin-${component}", image},
		{image, "origin", ""},
		{"tools/etcd:v3", "mirror.example/origin/origin-${component}", ""},
	} {
		got, err := evaluator(map[string]string{"image": test.image, "url": test.url}).Render(template)
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s with %s: got %q and the error %v, want %q", test.image, test.url, got, err, test.want)
		}
	}
}
