package ansible

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLayers(t *testing.T) {
	tests := []struct {
		name    string
		files   fileTexts
		options Options
		want    string
		warning string
	}{
		{name: "defaults", want: "img:default"},
		{name: "later vars win", files: fileTexts{"a.yml": "tag: a", "b.yml": "tag: b"}, options: Options{Overrides: []string{"b.yml", "a.yml"}}, want: "img:a"},
		{name: "-e wins", files: fileTexts{"a.yml": "tag: a"}, options: Options{Overrides: []string{"a.yml"}, Extra: []string{"tag=x", "tag=1.10"}}, want: "img:1.10"},
		{name: "-e with several pairs", options: Options{Extra: []string{`a="x y" tag={{ a | replace(' ', '-') }}`}}, want: "img:x-y"},
		{name: "-e with JSON", options: Options{Extra: []string{`{"tag": "{{ 1 if on else 2 }}", "on": false}`}}, want: "img:2"},
		{name: "-e with a file", files: fileTexts{"a.yml": "tag: a"}, options: Options{Extra: []string{"@a.yml"}}, want: "img:a"},
		{
			name:    "the last name of a folder wins, of those that Ansible reads",
			files:   fileTexts{"all/10.yml": "tag: a", "all/9/x": "tag: b", "all/z.yml~": "tag: c", "all/z.md": "tag: d", "all/z.d/a.yml": "tag: e", "all/.z.yml": "]", "all/empty.yml": "---\n"},
			options: Options{Overrides: []string{"all"}}, want: "img:b",
		},
		{name: "a repeated name", files: fileTexts{"a.yml": "tag: a\ntag: b"}, options: Options{Overrides: []string{"a.yml"}, StrictLayers: true}, want: "img:b"},
		{name: "as Windows saves it", files: fileTexts{"a.yml": "\xff\xfet\x00a\x00g\x00:\x00 \x00a\x00\r\x00\n\x00"}, options: Options{Overrides: []string{"a.yml"}}, want: "img:a"},
		{name: "an encrypted file", files: fileTexts{"all/s.yml": "$ANSIBLE_VAULT;1.1;AES256\n6162"}, options: Options{Overrides: []string{"all"}}, want: "img:default", warning: "all/s.yml is encrypted"},
		{name: "an empty file", files: fileTexts{"a.yml": ""}, options: Options{Overrides: []string{"a.yml"}}, want: "img:default", warning: "a.yml sets no variable"},
		{name: "a role's vars", files: fileTexts{"roles/api/vars/main.yml": "tag: a\nother: b"}, want: "img:default", warning: "vars/main.yml:1: tag is not applied"},
		{name: "strict, and disagreeing", files: fileTexts{"all/a.yml": "tag: a", "all/b.yml": "tag: b"}, options: Options{Overrides: []string{"all"}, StrictLayers: true}, want: "!layers-disagree"},
		{name: "strict, and broken", files: fileTexts{"all/a.yml": "tag: '{{ gone }}'", "all/b.yml": "tag: b"}, options: Options{Overrides: []string{"all"}, StrictLayers: true}, want: "!layers-disagree"},
		{
			name:    "strict, and agreeing once resolved",
			files:   fileTexts{"all/a.yml": "tag: '{{ b }}'\nunread: 1", "all/b.yml": "tag: b\nb: b\nunread: 2"},
			options: Options{Overrides: []string{"all"}, StrictLayers: true}, want: "img:b",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fileTexts{defaults: "api_image_full: 'img:{{ tag }}'\ntag: default"}.enter(t)
			test.files.write(t)
			result := load(t, test.options)
			if got := resolved(result.Requests[0]); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			if got := strings.Join(result.Warnings, "\n"); !strings.Contains(got, test.warning) || (got == "") != (test.warning == "") {
				t.Errorf("got the warnings %q, want %q", got, test.warning)
			}
		})
	}
}

func TestEachRoleHasItsOwnScope(t *testing.T) {
	fileTexts{
		"roles/a/defaults/main.yml":       "a_image_full: 'a:{{ tag }}'\ntag: 1\nonly_a: 1",
		"roles/a/defaults/other.yml":      "other_image_full: never:1",
		"roles/b/defaults/main.yaml":      "b_image_full: 'b:{{ tag }}'\ntag: 2\nleak_image_full: 'b:{{ only_a }}'",
		"roles/c/defaults/main/image.yml": "c_image_full: 'c:{{ tag }}'",
		"roles/c/defaults/main/tag.yml":   "tag: 3",
		"roles/d/tasks/main.yml":          "- ping:",
		"roles/README":                    "",
	}.enter(t)
	var got []string
	for _, request := range load(t, Options{}).Requests {
		got = append(got, request.Origin.Role+" "+resolved(request))
	}
	if diff := cmp.Diff([]string{"a a:1", "b b:2", "b !undefined", "c c:3"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBadInput(t *testing.T) {
	vars := Options{Overrides: []string{"a.yml"}}
	tests := []struct {
		name    string
		files   fileTexts
		options Options
		says    []string
	}{
		{"no request", fileTexts{defaults: "a: 1"}, Options{}, []string{"no request", "--suffix"}},
		{"no roles", nil, Options{Sources: Sources{Roles: &Source{Path: "gone"}}}, []string{"roles", "gone"}},
		{"no vars", nil, vars, []string{"variables", "a.yml"}},
		{"broken YAML", fileTexts{"a.yml": "a: 1\nb: c: d"}, vars, []string{"a.yml, line 2"}},
		{"an unquoted template", fileTexts{"a.yml": "a: {{ b }}"}, vars, []string{"a.yml, line 1", "quote"}},
		{"a list", fileTexts{"a.yml": "- a"}, vars, []string{"a.yml, line 1", "name: value"}},
		{"two documents", fileTexts{"a.yml": "a: 1\n---\na: 2"}, vars, []string{"line 3", "second document"}},
		{"-e with no value", nil, Options{Extra: []string{"tag"}}, []string{"KEY=VALUE"}},
		{"-e with an open quote", nil, Options{Extra: []string{"tag='a"}}, []string{"closed"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			all := fileTexts{defaults: "api_image_full: img:1"}
			maps.Copy(all, test.files)
			all.enter(t)
			_, err := tryLoad(t, test.options)
			wantError(t, err, test.says...)
		})
	}
}

// BenchmarkRelease has the size of a kolla-ansible release: 60 roles of 300 variables, and 180 requests.
func BenchmarkRelease(b *testing.B) {
	release := fileTexts{"all.yml": "registry: a.example\nseries: '2026.1'"}
	for role := range 60 {
		text := ladder(300, `"{{ lookup('env', 'A') }}/NEXT"`, "a")
		for i := range 3 {
			text += fmt.Sprintf("s%d_image_full: \"{{ registry ~ '/' if registry else '' }}s:{{ version | default(series) }}\"\n", i)
		}
		release[fmt.Sprintf("roles/r%d/defaults/main.yml", role)] = text
	}
	release.enter(b)
	for b.Loop() {
		load(b, Options{Overrides: []string{"all.yml"}})
	}
}
