package files

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

// samePlan compares what ReadPlan promises to keep.
func samePlan(t *testing.T, want, got model.Plan) {
	t.Helper()
	facts := cmpopts.IgnoreFields(model.Reason{}, "Limit", "Detail")
	fixture.Same(t, want, got, cmpopts.IgnoreFields(model.Plan{}, "Revisions", "Images"))
	fixture.Same(t, slices.Collect(want.Revisions), slices.Collect(got.Revisions), facts)
	fixture.Same(t, slices.Collect(want.Images), slices.Collect(got.Images), facts)
}

func TestReadPlan(t *testing.T) {
	asJSON, asYAML := fixture.Load(t, sample("plan.json")), fixture.Load(t, sample("plan.yaml"))
	for name, text := range map[string]string{
		"version 1 as JSON": asJSON,
		"version 1 as YAML": asYAML,
		"written as JSON":   planText(t, fixture.Plan(), JSON),
		"written as YAML":   planText(t, fixture.Plan(), YAML),
		"from PowerShell":   powerShell(asJSON),
		"with floats":       strings.ReplaceAll(asJSON, `"revision":1,`, `"revision":1.0,`),
		"with comments":     "// approved\n" + strings.Replace(asJSON, `"action":"keep"`, `"action":"keep","comment":"ours" /* sic */`, 1),
		"with bare scalars": "---\n" + strings.NewReplacer(`"1.10"`, "1.10", `"on"`, "on", `"2026-12-16T08:00:00Z"`, "2026-12-16 09:00:00+01:00").Replace(asYAML),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := ReadPlan(fixture.Save(t, "plan", text))
			fixture.Must(t, err)
			samePlan(t, fixture.Plan(), got)
		})
	}
}

func TestReadPlanRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		format         Syntax
		old, new, want string
	}{
		"unknown action":  {JSON, `"action":"delete"`, `"action":"skip"`, `action: "skip" is not an action`},
		"no action":       {JSON, `"action":"delete",`, ``, `no "action"`},
		"null action":     {JSON, `"action":"delete"`, `"action":null`, `no "action"`},
		"two actions":     {JSON, `"action":"delete"`, `"action":"keep","action":"delete"`, `duplicate key "action"`},
		"misspelt key":    {JSON, `"action":"delete"`, `"action":"delete","Action":"keep"`, "Action: unknown key"},
		"bad digest":      {JSON, `"sha256:`, `"sha256:0`, "is not a digest"},
		"bad time":        {JSON, `"created":"2026-12-16T08:00:00Z"`, `"created":"12/16/2026"`, "is not a time"},
		"no time":         {JSON, `"created":"2026-12-16T08:00:00Z",`, ``, `no "created"`},
		"another kind":    {JSON, `"Plan"`, `"Report"`, `its kind is "Report"`},
		"a later version": {JSON, `review/v1`, `review/v2`, "or upgrade"},
		"misspelt inputs": {JSON, `"inputs"`, `"input"`, "input: unknown key"},
		"a null setting":  {JSON, `"keepTagRevisions":1`, `"keepTagRevisions":null`, "keepTagRevisions: null is not a whole number"},
		"a fraction":      {JSON, `"revision":1`, `"revision":1.5`, `revision: "1.5" is not a whole number`},
		"a null age":      {JSON, `"keepYoungerThan":"1h"`, `"keepYoungerThan":null`, "keepYoungerThan has no value"},
		"a bad pin":       {JSON, `shop/api:v1.*`, `shop/api`, "names no revision"},
		"YAML action":     {YAML, "action: delete", "action: no", `"no" is not an action`},
	} {
		t.Run(name, func(t *testing.T) {
			text := planText(t, fixture.Plan(), c.format)
			before, _, _ := strings.Cut(text, c.old)
			_, err := ReadPlan(fixture.Save(t, "plan", strings.Replace(text, c.old, c.new, 1)))
			fixture.Fails(t, err, c.want)
			fixture.Fails(t, err, fmt.Sprintf("plan, line %d: ", 1+strings.Count(before, "\n")))
		})
	}
}

// Neither library knows the very line of these faults.
func TestAFaultInAYAMLEntryIsFoundNearIt(t *testing.T) {
	text := fixture.Load(t, sample("plan.yaml"))
	_, err := ReadPlan(fixture.Save(t, "plan", strings.Replace(text, "  action: delete", " action: delete", 1)))
	fixture.Fails(t, err, "plan, line 45: not valid YAML, on this line or below")
	_, err = ReadPlan(fixture.Save(t, "plan", strings.Replace(text, `created: "2026-12-16T08:00:00Z"`, "created:", 1)))
	fixture.Fails(t, err, `plan, line 30: the entry has no "created"`)
}

func TestATruncatedPlanIsRefused(t *testing.T) {
	plan := fixture.Plan()
	plan.Warnings = nil
	for _, format := range []Syntax{JSON, YAML} {
		text := strings.TrimSpace(planText(t, plan, format))
		for end := len(text) - 1; end >= 0; end -= 1 + (len(text)-end)/8 {
			if _, err := ReadPlan(fixture.Save(t, "plan", text[:end])); err == nil {
				t.Fatalf("%s is accepted up to %q", format, text[max(0, end-40):end])
			}
		}
	}
}

func TestLargePlansAreReadInPieces(t *testing.T) {
	for format, n := range map[Syntax]int{JSON: 30_000, YAML: 1500} {
		text := planText(t, fixture.LargePlan(n), format)
		got, err := ReadPlan(fixture.Save(t, "plan", text))
		fixture.Must(t, err)
		want := slices.Collect(fixture.LargePlan(n).Revisions)
		if !slices.EqualFunc(want, slices.Collect(got.Revisions), func(a, b model.PlanRevision) bool { return a.Digest == b.Digest && a.Action == b.Action }) {
			t.Errorf("%s: the revisions differ", format)
		}
		at := strings.LastIndex(text, "delete")
		_, err = ReadPlan(fixture.Save(t, "plan", text[:at]+"x"+text[at:]))
		fixture.Fails(t, err, fmt.Sprintf("line %d: action", 1+strings.Count(text[:at], "\n")))
		_, err = ReadPlan(fixture.Save(t, "plan", text[:1+strings.LastIndexByte(text[:at], '\n')]))
		fixture.Fails(t, err, "cut short")
	}
}

func BenchmarkReadPlan(b *testing.B) {
	path := filepath.Join(b.TempDir(), "plan.json")
	fixture.Must(b, Write(path, func(w io.Writer) error { return WritePlan(w, fixture.LargePlan(500_000), JSON) }))
	for b.Loop() {
		_, err := ReadPlan(path)
		fixture.Must(b, err)
	}
}
