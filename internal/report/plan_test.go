package report

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

func TestWritePlan(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			golden(t, "plan."+name, strings.Replace(planText(t, fixture.Plan(), Format(name)), pageStyle, "", 1))
		})
	}
}

func TestEmptyPlan(t *testing.T) {
	for format, want := range map[Format]string{
		JSON: `"revisions": [],`, YAML: "revisions: []\n", Table: "Nothing goes", CSV: "stream,tag", Markdown: "Nothing goes", HTML: "Nothing goes",
	} {
		if got := planText(t, model.Plan{}, format); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", format, want, got)
		}
	}
}

func TestALongSectionIsSummarisedByStream(t *testing.T) {
	var revisions []model.PlanRevision
	for position := 1; position <= foldAbove; position++ {
		revisions = append(revisions, fixture.Revision("ci/api", "main", position, model.Delete))
	}
	plan := model.Plan{Taken: fixture.Taken, Revisions: slices.Values(append(revisions, fixture.Revision("ci/web", "main", 1, model.Delete)))}
	for format, want := range map[Format]string{
		Markdown: "| api | 200 | 1 | 0 | 9d to 4y | 11.7 GiB |\n| web | 1 | 1 | 0 | 9d to 9d | 60 MiB |\n",
		HTML:     "</table></div>\n<details><summary>Show all 201 rows",
	} {
		if !strings.Contains(planText(t, plan, format), want) {
			t.Errorf("%s lacks %q", format, want)
		}
	}
}

func TestASignatureTagWidensOnlyItsRow(t *testing.T) {
	signature := "sha256-" + strings.Repeat("0", 64) + ".sig"
	plan := model.Plan{Revisions: slices.Values([]model.PlanRevision{fixture.Revision("a/b", "main", 1, model.Keep), fixture.Revision("a/b", signature, 1, model.Keep)})}
	if got := planText(t, plan, Table); !strings.Contains(got, "main  1") || !strings.Contains(got, signature) {
		t.Errorf("got:\n%s", got)
	}
}

func TestFormatFlag(t *testing.T) {
	var format Format
	fixture.Must(t, format.Set("MD"))
	fixture.Same(t, Markdown, format)
	fixture.Fails(t, format.Set("wide"), "use one of table, json")
	fixture.Fails(t, WritePlan(io.Discard, model.Plan{}, ""), "not a format")
}

func TestOutsideTextStaysText(t *testing.T) {
	plan := model.Plan{
		Cluster: model.Cluster{Server: fixture.Hostile}, Warnings: []string{fixture.Hostile}, Summary: model.Summary{DeleteRevisions: 1},
		Policy:    model.Policy{Pins: []model.Pin{{Ref: fixture.Hostile, Reason: fixture.Hostile}}},
		Revisions: slices.Values([]model.PlanRevision{fixture.Revision(fixture.Hostile, fixture.Hostile, 1, model.Delete, model.Reason{Rule: model.RuleChanged, Detail: fixture.Hostile})}),
	}
	report := model.NewReport(fixture.Hostile, []model.Finding{{Subject: fixture.Hostile, Verdict: model.Broken, Reasons: []model.FindingReason{{Message: fixture.Hostile}}}}, []string{fixture.Hostile})
	for _, name := range Names() {
		format := Format(name)
		for _, out := range []string{planText(t, plan, format), reportText(t, report, format)} {
			if strings.ContainsAny(out, "\x1b\x07\u009b\u202e\u2028") {
				t.Errorf("%s passes a control on: %q", format, out)
			}
			outsideCode := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(out, "")
			if format == HTML && strings.Contains(out, "<script") || format == Markdown && regexp.MustCompile(`<script|[^\\]\[b|amp; \|`).MatchString(outsideCode) {
				t.Errorf("%s passes markup on:\n%s", format, out)
			}
			if format == CSV {
				checkNoFormula(t, out)
			}
		}
	}
}

func checkNoFormula(t *testing.T, out string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	fixture.Must(t, err)
	for _, cell := range slices.Concat(rows...) {
		if regexp.MustCompile(`(^|;) *[=+@-]`).MatchString(cell) {
			t.Errorf("%q is a formula", cell)
		}
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, iotest.ErrTimeout }

func TestWriteErrorsAreReported(t *testing.T) {
	for _, name := range Names() {
		if err := WritePlan(brokenWriter{}, fixture.Plan(), Format(name)); !errors.Is(err, iotest.ErrTimeout) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkWritePlan(b *testing.B) {
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fixture.Must(b, WritePlan(io.Discard, fixture.LargePlan(500_000), Format(name)))
			}
		})
	}
}
