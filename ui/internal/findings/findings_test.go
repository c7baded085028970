package findings

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

// upgrade is a set of leftovers, in which keeping the deployment keeps its
// config map.
type upgrade struct {
	objects []leftover
	chosen  map[int]model.Action
}

type leftover struct{ kind, name, rule, message string }

func newUpgrade() *upgrade {
	return &upgrade{objects: []leftover{
		{"configmap", "old-settings", "removed-from-release", "the new release lacks it"},
		{"deployment", "old-webhook", "removed-from-release", "the new release lacks it"},
		{"persistentvolumeclaim", "old-cache", "holds-data", "it holds data"},
		{"secret", "signing-key", "keep-marker", "it has helm.sh/resource-policy: keep"},
		{"service", "metrics", "diverged", "it no longer has the old release's labels"},
	}}
}

func (u *upgrade) Choose(choices map[int]model.Action) { u.chosen = choices }
func (u *upgrade) Locked(i int) bool                   { return u.objects[i].rule == "keep-marker" }
func (u *upgrade) HoldsData(i int) bool                { return u.objects[i].rule == "holds-data" }

func (u *upgrade) Report() model.Report {
	var findings []model.Finding
	for i, o := range u.objects {
		id, action := model.ObjectID{Kind: o.kind, Namespace: "ci", Name: o.name}, model.Keep
		if u.chosen[i] != "" {
			action = u.chosen[i]
		} else if o.rule == "removed-from-release" && (o.kind != "configmap" || u.chosen[i+1] != model.Keep) {
			action = model.Delete
		}
		findings = append(findings, model.Finding{
			Subject: id.String(), Object: &id, Verdict: model.FindingVerdict(action),
			Reasons: []model.FindingReason{{Rule: model.Rule(o.rule), Message: o.message}},
		})
	}
	return model.NewReport("Leftovers", findings, []string{"old.yaml:40: an object has only generateName"})
}

// openLeftovers also returns the names of what gets deleted.
func openLeftovers(t *testing.T, change func(*Config[*upgrade])) (*screentest.Driver, *[]string) {
	var deleted []string
	findings := Config[*upgrade]{
		Title: "Leftovers", Scope: "v1 to v2", Urgent: []model.FindingVerdict{verdictDelete},
		Load: func(context.Context) (*upgrade, error) { return newUpgrade(), nil },
		Delete: func(_ context.Context, set *upgrade, emit func(model.Event)) (model.Result, error) {
			emit(model.Event{Step: model.StepObjects, Kind: model.Started, Count: set.Report().Summary[verdictDelete]})
			for _, finding := range set.Report().Findings {
				if finding.Verdict == verdictDelete {
					deleted = append(deleted, finding.Object.Name)
					emit(model.Event{Step: model.StepObjects, Kind: model.Deleted, Count: 1})
				}
			}
			emit(model.Event{Step: model.StepObjects, Kind: model.Ended})
			return model.Result{Journal: "backup.yaml"}, nil
		},
	}
	if change != nil {
		change(&findings)
	}
	return screentest.New(t, findings.ReadOnly, func(a *screen.App) { Start(a, findings) }).Resume(), &deleted
}

func TestFindingKeysDecideWhatIsDeleted(t *testing.T) {
	policy := []string{"old-settings", "old-webhook"}
	for name, c := range map[string]struct {
		keys, sees string
		want       []string
	}{
		"no change":         {"", "2 DELETE 3 keep", policy},
		"keep one":          {"space", "Kept.", []string{"old-webhook"}},
		"a keep spreads":    {"j space", "and with it 1 other object", nil},
		"toggle twice":      {"space space", "Marked for deletion", policy},
		"locked":            {"/ signing enter space", "cannot be marked: it has helm.sh", policy},
		"data, wrong name":  {"/ cache enter space cache enter", "not its name", policy},
		"data, right name":  {"/ cache enter space old-cache enter", "Marked", append(policy, "old-cache")},
		"D spares the rest": {"D", "left 2 locked or holding data", append(policy, "metrics")},
		"D obeys a filter":  {"/ !metrics enter D", "Marked 0", policy},
		"undo":              {"space G space u", "Undone", []string{"old-webhook"}},
		"reset":             {"space G space U", "Dropped", policy},
		"undo a reset":      {"space U u", "1 changed by you", []string{"old-webhook"}},
		"from explain":      {"d space", "KEEP", []string{"old-webhook"}},
		"reload carries":    {"space G space r", "2 changed by you", []string{"old-webhook", "metrics"}},
		"but no typed name": {"/ cache enter space old-cache enter r", "2 DELETE", policy},
	} {
		t.Run(name, func(t *testing.T) {
			d, deleted := openLeftovers(t, nil)
			d.Press(c.keys)
			d.Sees(c.sees)
			d.Press("esc")
			d.Confirm()
			if diff := cmp.Diff(c.want, *deleted); diff != "" {
				t.Errorf("deleted (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAMarkDoesNotOverruleAReasonThatCameLater(t *testing.T) {
	set := newUpgrade()
	d, _ := openLeftovers(t, func(f *Config[*upgrade]) {
		f.Load = func(context.Context) (*upgrade, error) { return set, nil }
	})
	d.Press("G space")
	d.Sees("3 DELETE")
	set = newUpgrade()
	set.objects[4].message = "used by ingress/new"
	d.Press("r")
	d.Sees("2 DELETE")
}

func TestLeftoverScreens(t *testing.T) {
	d, _ := openLeftovers(t, nil)
	d.Press("space")
	d.Golden("leftovers")
	d.Press("/ cache enter space")
	d.Golden("leftovers-name")
	d.Press("old-cache enter x")
	d.Golden("leftovers-summary")
	d.Press("esc")
	d.Confirm()
	d.Golden("leftovers-result")
}

func TestRefusedFindingsStay(t *testing.T) {
	d, deleted := openLeftovers(t, func(f *Config[*upgrade]) {
		f.Refuse = func(*upgrade) error { return errors.New("new.yaml is not applied") }
	})
	d.Confirm()
	d.Sees("new.yaml is not applied", "Nothing was deleted")
	if *deleted != nil {
		t.Errorf("deleted %v", *deleted)
	}
}

func TestWritingAsksBeforeItReplacesAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	var written []string
	d, _ := openLeftovers(t, func(f *Config[*upgrade]) {
		f.Write = func(path string, _ model.Report) error {
			written = append(written, path)
			return os.WriteFile(path, nil, 0o600)
		}
	})
	d.Press("space w enter")
	d.Sees("Wrote the report to leftovers.json")
	d.Press("w enter")
	d.Sees("leftovers.json exists")
	d.Press("esc w enter enter")
	absent := filepath.Join("absent", "a.json")
	d.Press("w ctrl+u " + absent + " enter")
	d.Sees("Not written", "Write to: "+absent)
	if want := []string{"leftovers.json", "leftovers.json", absent}; !slices.Equal(written, want) {
		t.Errorf("wrote %v, want %v", written, want)
	}
	if d.Press("esc q"); !d.Exited {
		t.Error("q asks about changes that are in a file")
	}
}

type fixedReport model.Report

func (r fixedReport) Report() model.Report { return model.Report(r) }

func openTags(t *testing.T, findings ...model.Finding) *screentest.Driver {
	return screentest.New(t, "", func(a *screen.App) {
		Start(a, Config[fixedReport]{
			Title: "Tags", Urgent: []model.FindingVerdict{"missing"},
			Load: func(context.Context) (fixedReport, error) {
				return fixedReport(model.NewReport("", findings, nil)), nil
			},
		})
	}).Resume()
}

func TestChainScreen(t *testing.T) {
	d := openTags(t, model.Finding{Subject: "registry.example/web:1.4", Verdict: "ok"}, model.Finding{
		Subject: "registry.example/exporter:3.2", Verdict: "missing",
		Reasons: []model.FindingReason{{Rule: "missing", Message: "it was pushed under other tags only"}},
		RequestFacts: model.RequestFacts{
			Origin: &model.Origin{Role: "web", Variable: "exporter_image_full"}, PushedTags: []string{"0.9"},
			Chain: []model.Hop{
				{Variable: "exporter_tag", Source: "web/defaults/main.yml:7", Raw: "{{ metrics_tag }}", Value: "3.2"},
				{Variable: "metrics_tag", Source: "vars/b.yml:2", Raw: "3.2", Value: "3.2", Shadows: []string{"vars/a.yml:9"}},
			},
		},
	})
	d.Press("space D x enter")
	d.Golden("tags-chain")
	d.Press("esc f")
	d.Sees("[only missing]", "1 of 1")
}

func TestOutsideTextStaysText(t *testing.T) {
	const hostile = "a\x1b]0;title\a\x1b[2J\u009b31m\u202e\nb日本語"
	d := openTags(t, model.Finding{
		Subject: hostile, Verdict: hostile,
		Reasons:      []model.FindingReason{{Rule: hostile, Message: hostile, UsedBy: []model.Usage{{Kind: hostile, Field: hostile, Via: []string{hostile}}}}},
		RequestFacts: model.RequestFacts{Origin: &model.Origin{Role: hostile}, Chain: []model.Hop{{Variable: hostile, Raw: hostile, Source: hostile}}},
	})
	for _, keys := range []string{"", "enter", "esc /"} {
		d.Press(keys)
		if keys == "esc /" {
			paste := screentest.KeyMsg(hostile)
			paste.Paste = true
			d.Send(paste)
		}
		d.Fits()
		for _, control := range []string{"\x1b", "\a", "\u009b", "\u202e"} {
			d.Lacks(control)
		}
	}
}
