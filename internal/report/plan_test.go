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
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

// reviewedPlan is the sample plan with what only a review knows.
func reviewedPlan() model.Plan {
	const mib = 1 << 20
	plan := fixture.Plan()
	plan.Goal, plan.Capacity = 500*mib, 2560*mib
	plan.Namespaces = slices.Values([]model.PlanNamespace{
		{Name: "archive", Stored: 900 * mib, Own: 800 * mib},
		{Name: "blog", Stored: 400 * mib, Own: 300 * mib, Freed: 60 * mib},
		{Name: "shop", Stored: 800 * mib, Own: 700 * mib, Freed: 230 * mib, Pinned: 240 * mib},
		{Name: "(untagged)", Stored: 99 * mib, Own: 89 * mib, Freed: 89 * mib},
	})
	revisions := slices.Collect(plan.Revisions)
	revisions[1].Imported, revisions[1].Frees, revisions[2].Commit = true, 0, "5eedc0de77"
	plan.Revisions = slices.Values(revisions)
	return plan
}

func TestTheReportSaysByWhenAndToWhomToObject(t *testing.T) {
	deadline := time.Date(2027, 1, 8, 0, 0, 0, 0, time.UTC)
	for objections, want := range map[Objections]string{
		{deadline, "<ops>"}:  "tell &lt;ops&gt; by Friday 8 January 2027.",
		{Deadline: deadline}: "tell whoever runs this clean-up by Friday",
		{Contact: "ops"}:     "tell ops before the plan is applied.",
	} {
		for _, format := range []Format{Markdown, HTML} {
			var out strings.Builder
			fixture.Must(t, WritePlan(&out, reviewedPlan(), format, objections))
			if opening, _, _ := strings.Cut(out.String(), "By namespace"); !strings.Contains(opening, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, opening)
			}
		}
	}
}

func TestWritePlan(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			golden(t, "plan."+name, strings.Replace(planText(t, reviewedPlan(), Format(name)), pageStyle, "", 1))
		})
	}
}

func TestEmptyPlan(t *testing.T) {
	for format, want := range map[Format]string{
		JSON: `"revisions": [],`, YAML: "revisions: []\n", Table: "Nothing is deleted", CSV: "stream,tag", Markdown: "Nothing is deleted", HTML: "Nothing is deleted",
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
	plan.Namespaces = slices.Values([]model.PlanNamespace{
		{Name: "ci", FreedByStream: map[model.StreamName]int64{fixture.Stream("ci/api"): 12 << 30, fixture.Stream("ci/web"): 60 << 20}},
	})
	for format, want := range map[Format]string{
		Markdown: "| ci/api | 200 | 1 | 0 | 9d to 4y | 12.0 GiB |\n| ci/web | 1 | 1 | 0 | 9d to 9d | 60 MiB |\n",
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
	fixture.Fails(t, WritePlan(io.Discard, model.Plan{}, "", Objections{}), "not a format")
}

func TestOutsideTextStaysText(t *testing.T) {
	plan := model.Plan{
		Cluster: model.Cluster{Server: fixture.Hostile}, Warnings: []string{fixture.Hostile}, Summary: model.Summary{DeleteRevisions: 1},
		Namespaces: slices.Values([]model.PlanNamespace{{Name: fixture.Hostile}}),
		Policy:     model.Policy{Pins: []model.Pin{{Ref: fixture.Hostile, Reason: fixture.Hostile}}},
		Revisions:  slices.Values([]model.PlanRevision{fixture.Revision(fixture.Hostile, fixture.Hostile, 1, model.Delete, model.Reason{Rule: model.RuleChanged, Detail: fixture.Hostile})}),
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
		if err := WritePlan(brokenWriter{}, fixture.Plan(), Format(name), Objections{}); !errors.Is(err, iotest.ErrTimeout) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkWritePlan(b *testing.B) {
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fixture.Must(b, WritePlan(io.Discard, fixture.LargePlan(500_000), Format(name), Objections{}))
			}
		})
	}
}
