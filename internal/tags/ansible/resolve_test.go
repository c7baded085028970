package ansible

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

func readTestdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// The e2e tests put the same cases to ansible-playbook.
func TestCornersResolveAsInAnsible(t *testing.T) {
	vars, cases := readTestdata(t, "corners/vars.yml"), readTestdata(t, "corners/cases.tsv")
	for line := range strings.Lines(cases) {
		template, want, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if !ok {
			continue
		}
		t.Run(template, func(t *testing.T) {
			fileTexts{"vars.yml": vars, defaults: fmt.Sprintf("x: %q\nx_image_full: 'img:{{ x }}'", template)}.enter(t)
			result := load(t, Options{Overrides: []string{"vars.yml"}})
			if got := resolved(result.Requests[0]); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if warnings := strings.Join(result.Warnings, "\n"); strings.Contains(warnings, "2.19") {
				t.Errorf("the versions agree, yet it warns: %s", warnings)
			}
		})
	}
}

func TestChainHoldsWhatWasRead(t *testing.T) {
	fileTexts{
		defaults: `api_image_full: "{{ name }}:{{ api_tag }}"
name: "{{ 'api' if modern else unread }}"
api_tag: "{{ pinned | default(versions.api) | default(unread) }}"
modern: no
unread: a
`,
		"all/10.yml": "modern: no\nversions:\n  api: '{{ series }}'\n  other: '{{ unread }}'\nseries: '1.0'\n",
		"all/20.yml": "\nmodern: yes\n",
	}.enter(t)
	got := load(t, Options{Overrides: []string{"all"}, Extra: []string{"series=2.0"}})
	want := Result{Requests: []model.Request{{
		Text: "api:2.0", Origin: model.Origin{Role: "api", Variable: "api_image_full"},
		Chain: []model.Hop{
			{Variable: "api_image_full", Source: defaults + ":1", Raw: "{{ name }}:{{ api_tag }}", Value: "api:2.0"},
			{Variable: "name", Source: defaults + ":2", Raw: "{{ 'api' if modern else unread }}", Value: "api", Depth: 1},
			{Variable: "modern", Source: "all/20.yml:2", Raw: "yes", Value: "True", Depth: 2, Shadows: []string{"all/10.yml:1", defaults + ":4"}},
			{Variable: "api_tag", Source: defaults + ":3", Raw: "{{ pinned | default(versions.api) | default(unread) }}", Value: "2.0", Depth: 1},
			{Variable: "versions", Source: "all/10.yml:2", Raw: "{api: {{ series }}, other: {{ unread }}}", Value: "{'api': '2.0', …}", Depth: 2},
			{Variable: "series", Source: "-e", Raw: "2.0", Value: "2.0", Depth: 3, Shadows: []string{"all/10.yml:5"}},
		},
	}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// ladder defines tag through n variables, each made of the next one.
func ladder(n int, step, last string) string {
	text := "tag: '{{ v0 }}'\n"
	for i := range n {
		text += fmt.Sprintf("v%d: %s\n", i, strings.ReplaceAll(step, "NEXT", fmt.Sprint("{{ v", i+1, " }}")))
	}
	return text + fmt.Sprintf("v%d: %s\n", n, last)
}

func TestTag(t *testing.T) {
	tests := []struct {
		name, vars, want string
		says             []string // in the reason, or else in the only warning
	}{
		{"undefined", "tag: '{{ gone }}'", "!undefined", []string{"gone is undefined", "in tag (" + defaults + ":2)"}},
		{"loop", "tag: '{{ a }}'\na: '{{ b }}'\nb: '{{ a }}'", "!loop", []string{"a -> b -> a"}},
		{"loop through an element", "tag: '{{ m.a }}'\nm: {a: '{{ m.a }}'}", "!loop", []string{"m -> m"}},
		{"a list inside itself", "tag: '{{ l | join }}'\nl: ['{{ l }}']", "!limit", []string{"nesting"}},
		{"an element may read its sibling", "tag: '{{ m.a }}'\nm: {a: '{{ m.b }}', b: x, c: '{{ broken'}", "img:x", nil},
		{"a loop in a branch not taken", "tag: '{{ 1 if true else tag }}'", "img:1", nil},
		{"undefined passes through filters", "tag: '{{ gone | lower | default(1) }}'", "img:1", nil},
		{"a fact is no guess", "tag: \"{{ ansible_facts.architecture | default('amd64') }}\"", "!unsupported", []string{"ansible_facts", "-e"}},
		{"a vault", "tag: !vault |\n  $ANSIBLE_VAULT;1.1;AES256", "!unsupported", []string{"!vault"}},
		{"a timestamp", "tag: 2026-01-02T10:00:00Z", "!unsupported", []string{"timestamp"}},
		{"a long ladder", ladder(90, "'NEXT'", "a"), "img:a", nil},
		{"too long a ladder", ladder(500, "'NEXT'", "a"), "!limit", []string{"limit of 100"}},
		{"doubling text", ladder(60, "'NEXTNEXT'", "a"), "!limit", []string{"4 MiB"}},
		{"doubling lists", ladder(60, "['NEXT', 'NEXT']", "a"), "!limit", []string{"4 MiB"}},
		{"doubling nothing", ladder(60, "'NEXTNEXT'", "''"), "img:", nil},
		{"a float loses its zero", "tag: 2026.10", "img:2026.1", []string{defaults + ":2", "2026.10", "as 2026.1", "quotes"}},
		{"also behind a filter", "tag: \"{{ v | replace('.', '-') }}\"\nv: 2026.10", "img:2026-1", []string{"2026.10 of v"}},
		{"an octal", "tag: 0755", "img:493", []string{"0755", "493"}},
		{"a boolean", "tag: yes", "img:True", []string{"yes", "True"}},
		{"a float that keeps its spelling", "tag: 2026.1", "img:2026.1", nil},
		{"a boolean that only decides", "tag: '{{ 1 if on_ else 2 }}'\non_: yes\nmode: 0755", "img:1", nil},
		{"versions of Ansible differ", "tag: '{{ 1 if n else 2 }}'\nn: '{{ gone | default(0) }}'", "img:1", []string{"img:1", `"img:2" in 2.19`}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fileTexts{defaults: "api_image_full: 'img:{{ tag }}'\n" + test.vars}.enter(t)
			result := load(t, Options{})
			request, said := result.Requests[0], result.Warnings
			if got := resolved(request); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			if request.Answer != nil {
				said = append(said, request.Answer.Reason.Message)
			}
			if len(said) != min(len(test.says), 1) {
				t.Fatalf("it said %q, want %q", said, test.says)
			}
			wantWords(t, strings.Join(said, ""), test.says...)
		})
	}
}

func FuzzVariables(f *testing.F) {
	f.Add("a: '{{ b.c | join }}'\nb: {c: [0x1F, 1:30.5, -0b1, .inf, '{{ a }}'], <<: {d: 1_0}}", "b='x y' c={{ a }}")
	f.Add(readTestdata(f, "corners/vars.yml"), `{"seven": 1.0}`)
	f.Fuzz(func(t *testing.T, text, extra string) {
		l := &loader{Options: Options{StrictLayers: true}}
		variables, err := l.layerFrom([]*input.File{{Name: "a", Text: []byte(text)}, {Name: "b", Text: []byte(text)}})
		if err != nil || strings.HasPrefix(extra, "@") {
			return
		}
		overrides, _ := l.extraLayer(extra)
		for _, request := range l.requests(role{defaults: variables}, scope{overrides}) {
			if request.Chain[0].Variable != request.Origin.Variable {
				t.Fatalf("the chain of %s starts at %s", request.Origin.Variable, request.Chain[0].Variable)
			}
		}
	})
}
