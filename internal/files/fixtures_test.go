package files

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

const (
	day       = 24 * time.Hour
	mib       = 1 << 20
	policyTop = "apiVersion: prune-review/v1\nkind: Policy\n"
	// hostile tries every format's syntax at once.
	hostile = "=1+1;@x <script>&amp; | `a` [b](http://c) \"d\": #e\n\x1b]0;t\x07\u009b\u202e\u2028"
)

var taken = time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC)

func digest(label string) model.Digest { return model.DigestOf([]byte(label)) }

func stream(name string) model.StreamName {
	namespace, name, _ := strings.Cut(name, "/")
	return model.StreamName{Namespace: namespace, Name: name}
}

func revision(repository, tag string, position int, action model.Action, reasons ...model.Reason) model.PlanRevision {
	r := model.PlanRevision{
		Stream: stream(repository), Tag: tag, Position: position, Digest: digest(fmt.Sprint(repository, tag, position)),
		Created: taken.Add(-time.Duration(position) * 9 * day), Action: action, Size: int64(200+position*40) * mib, Reasons: reasons,
	}
	if action == model.Delete {
		r.Frees = 60 * mib
	}
	return r
}

func samplePlan() model.Plan {
	newest := model.Reason{Rule: model.RuleKeepTagRevisions, Limit: 1}
	old := model.Reason{Rule: model.RuleOldRevision, Limit: 1}
	expired := model.Reason{Rule: model.RulePruneTags, Limit: 2}
	untagged := []model.Reason{{Rule: model.RuleUntagged}}
	used := model.Reason{Rule: model.RuleInUse, UsedBy: []model.Usage{{
		Kind: "StatefulSet", Group: "apps", Namespace: "billing", Name: "ledger",
		Field: "spec.template.spec.containers[0].image", Reference: "registry.example/shop/api:stable", Via: []string{"index"},
	}}}
	outside := revision("shop/base", "1.10", 1, model.Keep, model.Reason{Rule: model.RuleReferenceTag})
	outside.Digest, outside.Size = model.Digest{}, 0
	return model.Plan{
		Cluster: model.Cluster{Server: "https://api.prod.example:6443"}, Taken: taken,
		Policy: model.Policy{
			KeepTagRevisions: 1, KeepYoungerThan: model.Duration(time.Hour), Exclude: []model.Glob{"openshift*"},
			Rules: []model.TagRule{{Tags: []model.Glob{"commit-*"}, KeepTags: new(2)}},
			Pins:  []model.Pin{{Ref: "shop/api:v1.*", Reason: "audit", Until: taken.Truncate(day)}},
		},
		Inputs:   model.Inputs{Policy: "/etc/prune-review/policy.yaml"},
		Summary:  model.Summary{Revisions: 8, DeleteRevisions: 4, DeleteImages: 6, DeleteBlobs: 20, StoredBytes: 2048 * mib, FreedBytes: 400 * mib},
		Warnings: []string{"tasks.tekton.dev was not read"},
		Revisions: slices.Values([]model.PlanRevision{
			revision("blog/web", "on", 1, model.Keep, newest),
			revision("blog/web", "on", 2, model.Delete, old),
			revision("shop/api", "commit-1", 1, model.Delete, expired),
			revision("shop/api", "commit-1", 2, model.Delete, old, expired),
			revision("shop/api", "latest", 1, model.Delete, model.Reason{Rule: model.RuleMarkedByUser}),
			revision("shop/api", "latest", 2, model.Keep, used),
			revision("shop/api", "v1.0", 1, model.Keep, model.Reason{Rule: model.RulePinned, Detail: "audit"}, newest),
			outside,
		}),
		Images: slices.Values([]model.PlanImage{
			{Digest: digest("nowhere"), Untagged: true, Created: taken.Add(-30 * day), Action: model.Delete, Size: 9 * mib, Frees: 9 * mib, Reasons: untagged},
			{Digest: digest("blog/webon2"), Stream: stream("blog/web"), Created: taken.Add(-18 * day), Action: model.Delete, Size: 280 * mib},
			{Digest: digest("ci"), Stream: stream("ci/cache"), Untagged: true, Created: taken.Add(-3 * day), Action: model.Delete, Size: 90 * mib, Frees: 80 * mib, Reasons: untagged},
		}),
	}
}

func planText(t testing.TB, plan model.Plan, format Syntax) string {
	t.Helper()
	var out strings.Builder
	if err := WritePlan(&out, plan, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// save writes a file in a new folder, and returns its path.
func save(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// sample returns the path of a file of format version 1. These are never rewritten.
func sample(name string) string { return filepath.Join("..", "..", "testdata", "v1", name) }

func same[T any](t *testing.T, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// powerShell returns text as Windows PowerShell's > saves it.
func powerShell(text string) string {
	out := bytes.NewBufferString("\xff\xfe")
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r\n"))) {
		out.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	return out.String()
}

// largePlan has n revisions, in tags of five.
func largePlan(n int) model.Plan {
	plan := samplePlan()
	shapes := slices.Collect(plan.Revisions)
	plan.Revisions = func(yield func(model.PlanRevision) bool) {
		for i := range n {
			r := shapes[i%len(shapes)]
			r.Stream, r.Tag, r.Position = shapes[0].Stream, shapes[i/5%len(shapes)].Tag, 1+i%5
			if !yield(r) {
				return
			}
		}
	}
	return plan
}
