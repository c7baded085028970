package ansible

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAPairMakesOneRequest(t *testing.T) {
	fileTexts{"site.yml": "late_tag: '3'", defaults: `host_repo: r.example
api_repo: "{{ host_repo }}/api"
api_tag: "v{{ 1 }}"
late_repo: r.example/late
pinned_repo: r.example/pinned
pinned_tag: sha256:abcd
broken_repo: r.example/broken
broken_tag: "{{ absent }}"
whole_image_full: r.example/whole:2`}.enter(t)
	got := map[string]string{}
	for _, request := range load(t, Options{Overrides: []string{"site.yml"}, Pairs: []Pair{{Repository: "_repo", Tag: "_tag"}}}).Requests {
		got[request.Origin.Variable] = resolved(request)
	}
	want := map[string]string{
		"api_repo": "r.example/api:v1", "late_repo": "r.example/late:3", "pinned_repo": "r.example/pinned@sha256:abcd",
		"broken_repo": "!undefined", "whole_image_full": "r.example/whole:2",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAPairNeedsTwoEndings(t *testing.T) {
	for _, text := range []string{"", "_repo", "_repo,", ",_tag", "_a,_a", "_a,_b,_c"} {
		if pair, err := ParsePair(text); err == nil {
			t.Errorf("%q gives %v", text, pair)
		}
	}
}
