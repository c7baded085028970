package tags

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

// digests replaces @A and @B with two digests.
func digests(text string) string {
	return strings.NewReplacer("@A", "@"+model.DigestOf([]byte("A")).String(), "@B", "@"+model.DigestOf([]byte("B")).String()).Replace(text)
}

func refs(t *testing.T, texts string) (all []model.ImageRef) {
	t.Helper()
	for text := range strings.FieldsSeq(digests(texts)) {
		ref, err := model.ParseImageRef(text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, ref)
	}
	return all
}

func fromRole(texts string) (requests []model.Request) {
	for i, text := range strings.Fields(digests(texts)) {
		requests = append(requests, model.Request{Text: text, Origin: model.Origin{Role: "web", Variable: fmt.Sprint("image", i)}})
	}
	return requests
}

func fromObject(texts string) []model.Request {
	requests := fromRole(texts)
	for i := range requests {
		requests[i].Origin = model.Origin{Object: &model.ObjectID{Kind: "Job", Name: "web"}}
	}
	return requests
}

func rows(out Outcome) (all []string) {
	for _, f := range out.Report.Findings {
		all = append(all, fmt.Sprint(f.Verdict, " ", f.Reasons[0].Rule, " ", f.PushedTags))
	}
	return all
}

func TestAgainstPushed(t *testing.T) {
	tests := []struct {
		name     string
		requests []model.Request
		pushed   string
		match    Match
		want     []string
	}{
		{"another registry", fromRole("a.example/x/api:1"), "b.example/y/z/api:1", MatchName, []string{"ok pushed [1]"}},
		{"other tags", fromRole("api:3"), "api:2 api:1 x/api:2", MatchName, []string{"missing other-tags [1 2]"}},
		{"whole names", fromRole("a.example/api:1"), "b.example/api:1", MatchFull, []string{"unused unused [1]", "not-built not-built []"}},
		{"Docker Hub's short names", fromRole("api:1"), "index.docker.io/library/api:1", MatchFull, []string{"ok pushed [1]"}},
		{"unused, each once", fromRole("api:1"), "api:1 db:1@A db:1 db:2", MatchName, []string{"unused unused [1 2]", "unused unused [1 2]", "ok pushed [1]"}},
		{"no tag still names its image", fromRole("api: db web:a+b"), "api:1 db:1 web:1", MatchName, []string{"unresolvable no-tag []", "unresolvable no-tag []", "unresolvable invalid []"}},
		{"a port is no tag", fromRole("a.example:5000/api"), "api:5000", MatchName, []string{"unresolvable no-tag []"}},
		{"Kubernetes means latest", fromObject("api db"), "api:latest db:1", MatchName, []string{"missing other-tags [1]", "ok pushed [latest]"}},
		{"the digest decides", fromRole("api:2@A api:1@B"), "api:1@A", MatchName, []string{"missing other-digests [1]", "ok pushed [1]"}},
		{"a list without digests cannot tell", fromRole("api@A"), "api:1", MatchName, []string{"unverified no-digests [1]"}},
		{"pushed by digest only", fromRole("api:1"), "api@A", MatchName, []string{"missing other-tags []"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			out := Review(Input{Requests: test.requests, Pushed: NewPushed(refs(t, test.pushed), test.match)})
			if diff := cmp.Diff(test.want, rows(out)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestEachDistinctReferenceIsOneQuestion(t *testing.T) {
	requests := fromObject("nginx docker.io/library/nginx:latest a.example/api:1@A A.example/api:2@A Broken settled:1")
	requests[5].Answer = &model.Answer{Verdict: model.TagOK}
	questions := Questions(requests)
	if diff := cmp.Diff(refs(t, "docker.io/library/nginx:latest a.example/api@A"), questions); diff != "" {
		t.Fatal(diff)
	}
	out := Review(Input{Requests: requests, Answers: map[model.ImageRef]model.Answer{questions[0]: {Verdict: model.TagMissing}}})
	want := map[model.FindingVerdict]int{model.TagMissing: 2, model.TagUnverified: 2, model.TagUnresolvable: 1, model.TagOK: 1}
	if diff := cmp.Diff(want, out.Report.Summary); diff != "" || out.Failing != 3 || out.Unverified != 2 {
		t.Errorf("%d failing and %d unverified, want 3 and 2\n%s", out.Failing, out.Unverified, diff)
	}
}

func TestInferredFailsOnlyWhenStrict(t *testing.T) {
	requests := fromObject("api:2 api@A")
	requests[0].Inferred, requests[1].Inferred = true, true
	for strict, want := range map[bool]int{false: 0, true: 1} {
		out := Review(Input{Requests: requests, Pushed: NewPushed(refs(t, "api:1"), MatchName), Strict: strict})
		if f := out.Report.Findings[0]; out.Failing != want || out.Unverified != want || !f.Inferred || f.Verdict != model.TagMissing {
			t.Errorf("strict %t: got %+v", strict, out)
		}
	}
}

func TestAllow(t *testing.T) {
	tests := []struct {
		name    string
		entry   model.Allowance
		failing int
		warning string
	}{
		{"a whole reference", model.Allowance{Ref: "a.example/x/api:2"}, 1, ""},
		{"a name", model.Allowance{Ref: "api:*"}, 1, ""},
		{"a variable", model.Allowance{Variable: "image[02]"}, 0, ""},
		{"both must match", model.Allowance{Ref: "api:2", Variable: "image1"}, 3, "matches no request"},
		{"another tag", model.Allowance{Ref: "api:3"}, 3, "matches no request"},
		{"what is there anyway", model.Allowance{Ref: "db:1"}, 2, "not needed"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.entry.Reason, test.entry.Source = "known", "allow.yml:4"
			out := Review(Input{Requests: fromRole("a.example/x/api:2 db:1 web:"), Pushed: NewPushed(refs(t, "api:1 db:1"), MatchName), Allow: []model.Allowance{test.entry}})
			warnings := strings.Join(out.Report.Warnings, "")
			if out.Failing != test.failing || !strings.Contains(warnings, test.warning) || (warnings == "") != (test.warning == "") {
				t.Errorf("got %d failing and %q, want %d and %q", out.Failing, warnings, test.failing, test.warning)
			}
			for _, f := range out.Report.Findings {
				if f.Verdict == model.TagAllowed && (len(f.Reasons) != 2 || f.Reasons[0].Message != "known (allow.yml:4)") {
					t.Errorf("%s has the reasons %v, want the excuse and then the problem", f.Subject, f.Reasons)
				}
			}
		})
	}
}

func TestAListThatMatchesNothingWarns(t *testing.T) {
	out := Review(Input{Requests: fromRole("api:1"), Pushed: NewPushed(refs(t, "db:1"), MatchName)})
	if len(out.Report.Warnings) != 1 || out.Failing != 0 {
		t.Errorf("got %+v, want a pass with one warning", out)
	}
}
