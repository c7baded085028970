package report

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

func finding(verdict model.FindingVerdict, subject, message string) model.Finding {
	return model.Finding{Subject: subject, Verdict: verdict, Reasons: []model.FindingReason{{Rule: model.Rule(verdict), Message: message}}}
}

func tagsReport() model.Report {
	missing := finding(model.TagMissing, "r.example/shop/web:2", "only 1 was pushed")
	missing.RequestFacts = model.RequestFacts{
		Origin: &model.Origin{Role: "web", Variable: "web_image_full"}, PushedTags: []string{"1"},
		Chain: []model.Hop{{Variable: "web_tag", Source: "all.yml:3", Raw: "{{ api_tag }}", Value: "2", Shadows: []string{"main.yml:1"}}},
	}
	report := model.NewReport("Requested tags", []model.Finding{
		finding(model.TagOK, "r.example/shop/api:1", "it was pushed"),
		missing,
		finding(model.TagUnresolvable, "r.example/shop/job:{{ job_tag }}", "job_tag is undefined"),
		finding(model.TagUnused, "r.example/shop/old:1", "nothing requests it"),
	}, nil)
	report.Mode = model.Predicted
	report.Sources = []model.SourceRead{{Name: "roles", Mode: model.Predicted, Git: "../deploy", Path: "roles", Ref: "main"}}
	return report
}

func auditReport() model.Report {
	report := model.NewReport("Audit", []model.Finding{finding(model.AtRisk, "shop/api@sha256:9f2c", "used by task/lint in ci")}, []string{"one kind was skipped"})
	report.Pruner = &model.ScheduledPruner{
		Schedule: "0 0 * * *", KeepTagRevisions: 3, KeepYoungerThan: model.Duration(time.Hour),
		LastSuccess: fixture.Taken.Add(-8 * time.Hour), NextRun: fixture.Taken.Add(16 * time.Hour), Problems: []string{"its last job failed"},
	}
	return report
}

func reportText(t *testing.T, report model.Report, format Format) string {
	t.Helper()
	var out strings.Builder
	fixture.Must(t, WriteFindings(&out, report, format))
	return out.String()
}

func TestWriteFindings(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			all := ""
			for _, report := range []model.Report{tagsReport(), auditReport(), model.NewReport("Audit", nil, nil)} {
				all += reportText(t, report, Format(name)) + "\n"
			}
			golden(t, "reports."+name+".txt", strings.ReplaceAll(all, pageStyle, ""))
		})
	}
}

func TestAReportInJSONLosesNothing(t *testing.T) {
	for _, want := range []model.Report{tagsReport(), auditReport()} {
		got := model.Report{Title: want.Title}
		fixture.Must(t, json.Unmarshal([]byte(reportText(t, want, JSON)), &got))
		fixture.Same(t, want, got)
	}
}
