package files

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

func inUseFile(t *testing.T, text string) *input.File {
	t.Helper()
	file, err := input.FromBytes("used", []byte(text))
	fixture.Must(t, err)
	return file
}

func TestReadInUse(t *testing.T) {
	sum := fixture.Digest("a").String()
	fromReport := []string{"pull-spec r.example/shop/api:1", "whole-stream r.example/shop/web:2", "pull-spec r.example/shop/web:2", "whole-stream r.example/shop/job", "pull-spec r.example/shop/job:{{ job_tag }}"}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a list": {
			powerShell("# stores\n\n shop/api:1 # till\n\"docker://[::1]:5000/a/b\"\n" + sum),
			[]string{"pull-spec shop/api:1", "pull-spec [::1]:5000/a/b", "pull-spec " + sum},
		},
		"an address first": {"[::1]:5000/a/b:c", []string{"pull-spec [::1]:5000/a/b:c"}},
		"a YAML list":      {"- a/b:1\n- a/b:2\n", []string{"pull-spec a/b:1", "pull-spec a/b:2"}},
		"a JSON list":      {`["a/b:1"]`, []string{"pull-spec a/b:1"}},
		"version 1 report": {fixture.Load(t, sample("report.json")), fromReport},
		"a YAML report":    {reportText(t, tagsReport(), YAML), fromReport},
	} {
		t.Run(name, func(t *testing.T) {
			refs, isManifests, err := ReadInUse(inUseFile(t, c.text))
			fixture.Must(t, err)
			fixture.Same(t, false, isManifests)
			fixture.Same(t, c.want, seq.MapSlice(refs, func(r model.Reference) string { return fmt.Sprint(formWords[r.Form], " ", r.Text) }))
		})
	}
}

func TestAListedReferenceNamesItsLine(t *testing.T) {
	refs, _, err := ReadInUse(inUseFile(t, "# top\n\na/b:c\n"))
	fixture.Must(t, err)
	fixture.Same(t, []model.Reference{{User: &model.User{Source: "used"}, Field: "line 3", Text: "a/b:c"}}, refs)
}

func TestManifestsAreLeftToTheCaller(t *testing.T) {
	for _, text := range []string{
		"# Source: chart\n---\napiVersion: v1\nkind: Pod\n",
		`{"kind": "PodList", "apiVersion": "v1", "items": [{"metadata": {}}]}`,
		"images:\n- a/b:c\n",
		"{{- if .Values.enabled }}\nkind: Pod\n{{- end }}\n",
	} {
		if refs, isManifests, err := ReadInUse(inUseFile(t, text)); refs != nil || !isManifests || err != nil {
			t.Errorf("%q: got %v, %v, %v", text, refs, isManifests, err)
		}
	}
}

func TestReadInUseRefuses(t *testing.T) {
	report := reportText(t, tagsReport(), YAML)
	for name, c := range map[string]struct{ text, want string }{
		"nothing":          {"", "it is empty"},
		"only comments":    {"# none\n", "it is empty"},
		"an empty list":    {`{"kind": "List", "items": []}`, "it is empty"},
		"a heading":        {"IMAGE\na/b:c\n", `used, line 1: "IMAGE" is not one image reference`},
		"two on a line":    {"a/b:c\na/b:d a/b:e\n", "line 2"},
		"a short digest":   {"sha256:9f2c41d07ab3\n", "is not a digest"},
		"bare hex":         {"9f2c41d07ab3\n", "is not a digest"},
		"a torn report":    {fixture.Load(t, sample("report.json"))[:200], "used, line"},
		"a plan":           {fixture.Load(t, sample("plan.json")), `its kind is "Plan"`},
		"an audit":         {reportText(t, auditReport(), JSON), `"at-risk" is no verdict of`},
		"a clean audit":    {reportText(t, model.NewReport("", nil, nil), JSON), "no findings"},
		"a cut report":     {report[:len(report)-len("warnings: []\n")], "cut short"},
		"a report and pod": {report + "---\nkind: Pod\n", "a file of its own"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := ReadInUse(inUseFile(t, c.text))
			fixture.Fails(t, err, c.want)
		})
	}
}

func reportText(t *testing.T, report model.Report, syntax Syntax) string {
	t.Helper()
	var out strings.Builder
	fixture.Must(t, WriteReport(&out, report, syntax))
	return out.String()
}

func tagsReport() model.Report {
	return model.NewReport("Requested tags", []model.Finding{
		{Verdict: model.TagOK, Subject: "r.example/shop/api:1"},
		{Verdict: model.TagMissing, Subject: "r.example/shop/web:2"},
		{Verdict: model.TagUnresolvable, Subject: "r.example/shop/job:{{ job_tag }}"},
		{Verdict: model.TagUnused, Subject: "r.example/shop/old:1"},
	}, nil)
}

func auditReport() model.Report {
	return model.NewReport("Audit", []model.Finding{{Verdict: model.AtRisk, Subject: "shop/api@sha256:9f2c"}}, nil)
}
