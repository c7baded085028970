package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestWriteChains(t *testing.T) {
	reasons := []model.FindingReason{{Message: "never pushed"}}
	findings := []model.Finding{{Subject: "api:2", Verdict: model.TagMissing, Reasons: reasons, RequestFacts: model.RequestFacts{
		Origin: &model.Origin{Role: "web"},
		Chain: []model.Hop{
			{Variable: "api_image_full", Raw: "api:{{ tag }}", Value: "api:2", Source: "main.yml:1"},
			{Variable: "tag", Raw: "2\x1b", Value: "2\x1b", Source: "b.yml:3", Depth: 1, Shadows: []string{"a.yml:4"}},
		},
	}}}
	wantPods := ""
	for i := range 12 {
		origin := &model.Origin{Object: &model.ObjectID{Kind: "Pod", Name: fmt.Sprint("p", i)}, Field: "image", File: "pods.yaml"}
		findings = append(findings, model.Finding{Subject: "db:1", Verdict: model.TagMissing, Reasons: reasons, RequestFacts: model.RequestFacts{Origin: origin}})
		if i < 10 {
			wantPods += fmt.Sprintf("  requested by pod/p%d: image (pods.yaml)\n", i)
		}
	}
	report := model.NewReport("", append(findings, model.Finding{Subject: "old:1", Verdict: model.TagUnused}, model.Finding{Subject: "fine:1", Verdict: model.TagOK}), nil)
	report.ReportSources = model.ReportSources{Mode: model.Recorded, Sources: []model.SourceRead{
		{Name: "roles", Path: "roles", Git: "../a", Commit: "abc", RecordedBy: "installer:1"},
		{Name: "site", Path: "all", Git: "../b", Commit: "def", Ref: "main"},
	}}
	want := `Sources (recorded)
  roles: roles in ../a at abc, recorded by installer:1
  site: all in ../b at def, from main

MISSING  api:2
  never pushed
  requested by the role web:
    api_image_full: api:{{ tag }}  => api:2
    └ main.yml:1
      tag: 2
      └ b.yml:3, over a.yml:4

MISSING  db:1
  never pushed
` + wantPods + `  and by 2 more, which -o table lists

Pushed, and named by no request (no reason to delete them: a wrong request may have meant one)
  old:1

14 requests: 13 missing, 1 ok; 1 pushed image unused
`
	var got strings.Builder
	err := WriteChains(&got, report, []model.FindingVerdict{model.TagMissing, model.TagUnverified, model.TagUnused, model.TagOK})
	if diff := cmp.Diff(want, got.String()); diff != "" || err != nil {
		t.Errorf("error %v, diff:\n%s", err, diff)
	}
}
