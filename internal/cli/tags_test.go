package cli

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

// tagsRun is one run of the command line in a folder of files.
type tagsRun struct {
	status      int
	out, errOut string
}

func enterTagsFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"HOME", "DOCKER_CONFIG", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	if err := os.MkdirAll("roles/api/defaults", 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func runTagsLine(t *testing.T, line string) tagsRun {
	var out, errOut strings.Builder
	a := &app{name: "prune-review", in: strings.NewReader(""), out: &out, errOut: &errOut}
	status := a.run(t.Context(), strings.Fields(line))
	return tagsRun{status, out.String(), errOut.String()}
}

func (r tagsRun) want(t *testing.T, status int, says string) tagsRun {
	t.Helper()
	if r.status != status || !strings.Contains(r.out+r.errOut, says) {
		t.Errorf("got exit status %d, want %d and %q\n%s%s", r.status, status, says, r.out, r.errOut)
	}
	return r
}

func TestTagsCommandLines(t *testing.T) {
	const allow = "apiVersion: prune-review/v1\nkind: TagAllowList\nallow: [{reason: known, ref: "
	enterTagsFolder(t, map[string]string{
		"roles/api/defaults/main.yml": "api_image_full: 'a.example/api:{{ tag }}'\ntag: 2\nweb_ref: api:1",
		"one.yml":                     "tag: 1",
		"three.yml":                   "tag: 3",
		"pushed.txt":                  "b.example/api:1",
		"allow.yml":                   allow + "'api:2'}]",
		"sources.yml":                 "apiVersion: prune-review/v1\nkind: TagSources\nroles: {path: roles}\npushed: {path: gone.txt}",
		"service.yml":                 "{apiVersion: v1, kind: Service, metadata: {name: a}}",
		"pod.yml":                     "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{image: 'api:1', args: ['--helper=a.example/api:9']}]}}",
	})
	const roles = "tags --pushed pushed.txt --roles roles "
	tests := []struct {
		line   string
		status int
		says   string
	}{
		{"demo tags", 0, "blackbox_exporter_tag: {{ prometheus_tag }}  => 3.2.1"},
		{roles, 2, "1 request: 1 missing\n"},
		{roles + "-o csv", 2, "missing,a.example/api:2,api: api_image_full,other-tags"},
		{roles + "--vars three.yml one.yml", 0, "1 ok"},
		{roles + "--vars one.yml --vars three.yml", 2, "three.yml:1, over one.yml:1"},
		{roles + "--suffix _ref", 0, "1 ok"},
		{roles + "--match full", 0, "nothing was checked"},
		{roles + "--allow allow.yml", 0, "known (allow.yml:3)"},
		{roles + "--allow allow.yml -e tag=1", 2, "matches no request"},
		{roles + "-f pod.yml", 2, "3 requests"},
		{"tags --sources sources.yml --pushed pushed.txt --vars one.yml", 0, "1 ok"},
		{"tags --sources sources.yml", 1, "gone.txt"},
		{"tags --pushed pushed.txt -f pod.yml", 0, "inferred"},
		{"tags --pushed pushed.txt -f pod.yml --strict", 2, "inferred"},
		{"tags --pushed pushed.txt -f service.yml", 1, "found no request"},
		{"tags", 1, "say whose requests"},
		{"tags -f - --pushed -", 1, "standard input"},
		{"tags -f service.yml --pushed=", 1, "--pushed needs a file"},
		{"tags -f service.yml -e a=b", 1, "--extra-vars needs --roles"},
		{roles + "stray", 1, `"stray"`},
		{roles + "--predicted", 1, "--predicted needs --sources"},
		{roles + "--sources sources.yml", 1, "cannot be given with"},
		{roles + "--match exact", 1, "name or full"},
		{roles + "--platform linux/arm64", 1, "--platform cannot be checked"},
	}
	for _, test := range tests {
		t.Run(test.line, func(t *testing.T) { runTagsLine(t, test.line).want(t, test.status, test.says) })
	}
}

func TestTagsLive(t *testing.T) {
	enterTagsFolder(t, nil)
	c := sandbox.New(time.Now())
	c.History("shop/api:v1", 1)
	c.Workload("Deployment", "shop/api", sandbox.TagRef("shop/api:v1"))
	c.Workload("CronJob", "shop/report", sandbox.TagRef("shop/api:v2"))
	s := sandbox.Serve(t, c, sandbox.Options{})
	live := "tags --live --kubeconfig " + s.Kubeconfig

	var report model.Report
	if err := json.Unmarshal([]byte(runTagsLine(t, live+" -o json").want(t, 2, "").out), &report); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, strings.Join(append([]string{string(f.Verdict), f.Origin.Object.String()}, f.PushedTags...), ", "))
	}
	if diff := cmp.Diff([]string{"missing, cronjob/report in shop, v1", "ok, deployment/api in shop"}, got); diff != "" {
		t.Error(diff)
	}

	s.Hook(func(r sandbox.Request) int {
		if strings.HasSuffix(r.Path, "/cronjobs") {
			return http.StatusForbidden
		}
		return 0
	})
	runTagsLine(t, live).want(t, 1, "--skip-kind=cronjobs.batch")
	runTagsLine(t, live+" --skip-kind=cronjobs.batch").want(t, 0, "1 ok")
	if writes := s.Writes(); len(writes) > 0 {
		t.Errorf("it wrote: %v", writes)
	}
}

func TestTagsLiveOnPlainKubernetes(t *testing.T) {
	enterTagsFolder(t, map[string]string{"pushed.txt": "api:1"})
	c := sandbox.New(time.Now())
	c.Workload("Deployment", "shop/api", "a.example/api:2")
	c.Uninstall("image.openshift.io")
	runTagsLine(t, "tags --live --pushed pushed.txt --kubeconfig "+sandbox.Serve(t, c, sandbox.Options{}).Kubeconfig).want(t, 2, "deployment/api in shop")
}

func TestTagsReportHoldsTheStreamOfAMissingRequest(t *testing.T) {
	enterTagsFolder(t, map[string]string{"roles/api/defaults/main.yml": "api_image_full: " + sandbox.TagRef("shop/api:v2"), "pushed.txt": "api:v1"})
	if err := os.WriteFile("report.json", []byte(runTagsLine(t, "tags --roles roles --pushed pushed.txt -o json").want(t, 2, "").out), 0o600); err != nil {
		t.Fatal(err)
	}
	c := sandbox.New(time.Now())
	c.History("shop/api:v1", 5)
	images := "images -o json --prune-registry=false --kubeconfig " + sandbox.Serve(t, c, sandbox.Options{}).Kubeconfig
	runTagsLine(t, images).want(t, 0, `"deleteRevisions":2`)
	runTagsLine(t, images+" --in-use report.json").want(t, 0, `"deleteRevisions":0`)
}
