package inuse

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/cli/advice"
)

const (
	values       = "backend:\n  image:\n    repository: API\n    tag: '1.5'\n"
	deploymentOf = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: api}\n"
	buildConfig  = "apiVersion: build.openshift.io/v1\nkind: BuildConfig\nmetadata: {name: api, namespace: shop}\n"
	application  = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: api, namespace: argocd}\n"
)

type holdCase struct {
	contents contents
	want     string
}

// These hold the same in a folder as when each file is given alone.
var manifestCases = map[string]holdCase{
	"a manifest":         {contents{"a.yaml": deployment("API:1.4")}, "1.4"},
	"a bare name":        {contents{"a.yaml": deployment("api:1.4")}, "1.4"},
	"an open namespace":  {contents{"a.yaml": deployment("registry.example/${NAMESPACE}/api:1.4")}, "1.4"},
	"a level is missing": {contents{"a.yaml": deploymentOf + "spec: {containers: [{image: 'API:1.4'}]}"}, "1.4"},
	"a dash is missing":  {contents{"a.yaml": deploymentOf + "spec: {template: {spec: {containers: {name: a, image: 'API:1.4'}}}}"}, "1.4"},
	"a misspelt source":  {contents{"a.yaml": buildConfig + "spec: {strategy: {dockerStrategy: {from: {kind: Dockerimage, name: 'API:1.4'}}}}"}, "1.4"},
	"a build's output":   {contents{"a.yaml": buildConfig + "spec: {output: {to: {kind: ImageStreamTag, name: 'api:1.4'}}}"}, ""},

	"values":               {contents{"values.yaml": values}, "1.5"},
	"a tag elsewhere":      {contents{"values.yaml": values, "prod/values.yaml": "backend: {image: {tag: 1.4}}"}, "1.4 1.5"},
	"another image's tag":  {contents{"values.yaml": values, "prod.yaml": "frontend: {image: {tag: 1.4}}"}, "1.5"},
	"another chart's pair": {contents{"a.yaml": values, "b.yaml": "backend: {image: {repository: a/b, tag: 1.4}}"}, "1.5"},
	"a repository elsewhere": {
		contents{"values.yaml": "image: {repository: quay.io/a/b, tag: 1.4}", "prod.yaml": "image: {repository: API}"}, "1.4 latest"},
	"a subchart":       {contents{"api/values.yaml": "image: {repository: API}", "values.yaml": "api: {image: {tag: 1.4}}"}, "1.4 latest"},
	"a tag of git":     {contents{"values.yaml": "image: {repository: API, tag: 1.5}", "task.yaml": "set_fact: {best_tag: '{{ x }}'}"}, "1.5"},
	"a global tag":     {contents{"values.yaml": values, "prod.yaml": "global: {imageTag: 1.3}"}, "1.3 1.5"},
	"an appVersion":    {contents{"values.yaml": "image: {repository: API, tag: ''}", "Chart.yaml": "appVersion: 1.4"}, "1.4 latest"},
	"Argo CD's values": {contents{"values.yaml": values, "app.yaml": application + "spec: {source: {helm: {values: 'backend: {image: {tag: 1.4}}'}}}"}, "1.4 1.5"},
	"Argo CD's parameters": {
		contents{"values.yaml": values, "app.yaml": application + "spec: {source: {helm: {parameters: [{name: backend.image.tag, value: '1.3'}]}}}"}, "1.3 1.5"},
	"a JSON patch": {
		contents{"values.yaml": values, "k.yaml": "patches: [{patch: '- {op: replace, path: /spec/values/backend/image/tag, value: 1.4}'}]"}, "1.4 1.5"},

	"a new tag":  {contents{"a.yaml": deployment("API:1.3"), "k.yaml": "images: [{name: API, newTag: 1.4}]"}, "1.3 1.4"},
	"a new name": {contents{"a.yaml": deployment("quay.io/a/b:1.4"), "k.yaml": "images: [{name: quay.io/a/b, newName: API}]"}, "1.4 latest"},
	"a new name twice": {contents{
		"a.yaml": deployment("web:1.4"), "k.yaml": "images: [{name: web, newName: x/y}]", "l.yaml": "images: [{name: x/y, newName: API}]"}, "1.4 latest"},
	"a new name for a remote base": {contents{"k.yaml": "images: [{name: quay.io/a/b, newName: API}]"}, everyTag},
	"another namespace": {contents{
		"a.yaml": strings.Replace(deployment("api:1.4"), "name: api", "name: api, namespace: dev", 1)}, ""},
	"a new namespace": {contents{
		"a.yaml": strings.Replace(deployment("api:1.4"), "name: api", "name: api, namespace: dev", 1),
		"k.yaml": "{namespace: shop, resources: [a.yaml]}"}, "1.4"},

	"a variable for a tag":    {contents{"a.yaml": deployment("API:${TAG}")}, everyTag},
	"a variable in a tag":     {contents{"a.yaml": deployment("api:v$(params.tag)")}, everyTag},
	"a variable for a digest": {contents{"a.yaml": deployment("API@{{ digest }}")}, everyTag},
	"a variable for a port":   {contents{"a.yaml": "url: http://api:${PORT}/"}, ""},
	"a variable in values":    {contents{"a.yaml": "image: {repository: API, tag: '${TAG}'}"}, everyTag},
	"a variable elsewhere":    {contents{"a.yaml": values, "b.yaml": "backend: {image: {tag: <tag>}}"}, everyTag},
	"a variable for newTag":   {contents{"k.yaml": "images: [{name: web, newName: API, newTag: $TAG}]"}, everyTag},
	"no tag anywhere":         {contents{"a.yaml": "image: {repository: API}"}, everyTag},
	"a template's parameters": {contents{"a.yaml": "apiVersion: v1\nkind: Template\nparameters: [{name: IMAGE, value: API}, {name: TAG, value: '1.4'}]\n" +
		"objects: [{apiVersion: v1, kind: Pod, spec: {containers: [{image: '${IMAGE}:${TAG}'}]}}]"}, everyTag},

	"a chart's template":    {contents{"a.yaml": "{{- if .Values.on }}\nimage: API:1.4\n{{- end }}\n"}, "1.4"},
	"a template's open tag": {contents{"a.yaml": "{{- if .Values.on }}\nimage: API:{{ .Values.tag | default \"x\" }}\n{{- end }}\n"}, everyTag},
	"templated values":      {contents{"a.yaml": "image:\n  repository: API\n  tag: {{ .tag }}-x\n"}, everyTag},
}

var folderCases = map[string]holdCase{
	"hidden files":     {contents{".tekton/a.yaml": deployment("API:1.4"), ".ci.yml": "image: API:1.3"}, "1.3 1.4"},
	"not git or prose": {contents{".git/a.yaml": deployment("API:1.3"), "README.md": "API:1.5", "._a.yaml": "\x00\x05", "a.yaml": deployment("API:1.4")}, "1.4"},
	"text":             {contents{"params.env": "image=API:1.3", "Containerfile": "FROM API:1.4", "stores.txt": "shop/api:1.5"}, "1.3 1.4 1.5"},
	"a chart's helper": {contents{"templates/_helpers.tpl": `{{ printf "API:%s" .Values.tag }}`}, everyTag},
	"a report": {contents{"report.json": `{"apiVersion": "prune-review/v1", "kind": "Report", "findings": [{"subject": "API:2", "verdict": "missing"}]}`},
		everyTag},
}

func TestWhatFilesHold(t *testing.T) {
	check := func(name string, c holdCase, paths ...string) {
		t.Run(name, func(t *testing.T) {
			if got := heldTags(t, mustRead(t, c.contents, paths...)); got != c.want {
				t.Errorf("holds %q, want %q", got, c.want)
			}
		})
	}
	for name, c := range manifestCases {
		check(name+" in a folder", c, ".")
		check(name+" alone", c, slices.Collect(maps.Keys(c.contents))...)
	}
	for name, c := range folderCases {
		check(name, c, ".")
	}
	check("a bare name in a list", holdCase{contents{"list": "api:1.4\napi\n"}, "1.4 latest"}, "list")
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		contents contents
		want     string
	}{
		"empty files":    {contents{"in/a.yaml": "", "in/b.yaml": "# Source: x\n---\n", "in/c.json": `{"kind": "List", "items": []}`}, "are empty (a.yaml, b.yaml, c.json)"},
		"no files":       {contents{"in/README.md": "API:1.4"}, "holds no .yaml"},
		"broken YAML":    {contents{"in/a.yaml": "a: b\n c: [\n"}, "a.yaml, line 2"},
		"a missing path": {nil, "--in-use: in: "},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := read(t, c.contents, "in"); err == nil || !strings.Contains(advice.Add(err).Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		})
	}
}

func TestStandardInputCountsAtEveryReading(t *testing.T) {
	reader := NewReader(strings.NewReader(deployment(apiRepository + ":1.4")))
	for range 2 {
		users, err := reader.Read([]string{"-"})
		if err != nil {
			t.Fatal(err)
		}
		if got := heldTags(t, users); got != "1.4" || users.References[0].User.Source != "standard input" {
			t.Errorf("holds %q by %+v", got, users.References)
		}
	}
}
