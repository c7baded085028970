package cli

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

// tagsTrial has the files in its folder, and no Docker login.
func tagsTrial(t *testing.T, c *sandbox.Cluster, files map[string]string) *trial {
	t.Helper()
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	tr := serveTrial(t, c)
	for name, content := range files {
		tr.write(name, content)
	}
	return tr
}

func TestTagsCommandLines(t *testing.T) {
	const allow = "apiVersion: prune-review/v1\nkind: TagAllowList\nallow: [{reason: known, ref: "
	tr := tagsTrial(t, sandbox.New(time.Now()), map[string]string{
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
		{roles + "--vars one.yml one.yml --vars three.yml", 2, "three.yml:1, over one.yml:1"},
		{"tags --pushed pushed.txt -f service.yml pod.yml", 0, "inferred"},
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
		t.Run(test.line, func(t *testing.T) {
			tr.t = t
			tr.run(test.status, test.line).says(test.says)
		})
	}
}

func TestTagsLive(t *testing.T) {
	c := sandbox.New(time.Now())
	c.History("shop/api:v1", 1)
	c.Workload("Deployment", "shop/api", sandbox.TagRef("shop/api:v1"))
	c.Workload("CronJob", "shop/report", sandbox.TagRef("shop/api:v2"))
	tr := tagsTrial(t, c, nil)
	const live = "tags --live"

	var report model.Report
	if err := json.Unmarshal([]byte(tr.run(2, live+" -o json").out), &report); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, strings.Join(append([]string{string(f.Verdict), f.Origin.Object.String()}, f.PushedTags...), ", "))
	}
	if diff := cmp.Diff([]string{"missing, cronjob/report in shop, v1", "ok, deployment/api in shop"}, got); diff != "" {
		t.Error(diff)
	}

	tr.server.Hook(func(r sandbox.Request) int {
		if strings.HasSuffix(r.Path, "/cronjobs") {
			return http.StatusForbidden
		}
		return 0
	})
	tr.run(1, live).says("--skip-kind=cronjobs.batch")
	tr.run(0, live+" --skip-kind=cronjobs.batch").says("1 ok")
	tr.untouched()
}

func TestTagsLiveOnPlainKubernetes(t *testing.T) {
	c := sandbox.New(time.Now())
	c.Workload("Deployment", "shop/api", "a.example/api:2")
	c.Uninstall("image.openshift.io")
	tagsTrial(t, c, map[string]string{"pushed.txt": "api:1"}).run(2, "tags --live --pushed pushed.txt").says("deployment/api in shop")
}

func TestTagsReportHoldsTheStreamOfAFailedRequest(t *testing.T) {
	for name, c := range map[string]struct{ request, says string }{
		"missing":       {sandbox.TagRef(shopAPI + ":v2"), `"deleteRevisions":0`},
		"no tag":        {sandbox.TagRef(shopAPI + ":"), `"deleteRevisions":0`},
		"unknown image": {"{{ undefined }}", "api_image_full"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.write("roles/api/defaults/main.yml", "api_image_full: '"+c.request+"'")
			tr.write("pushed.txt", "api:v1")
			tr.write("report.json", tr.run(2, "tags --roles roles --pushed pushed.txt -o json").out)
			tr.run(0, "images -o json").says(`"deleteRevisions":2`)
			tr.run(0, "images -o json --in-use report.json").says(c.says)
		})
	}
}
