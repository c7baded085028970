package prune

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestKeepAnnotationSyntax(t *testing.T) {
	for annotation, want := range map[string][]keepEntry{
		" \n":                       nil,
		"v1.*, latest,":             {{tag: "v1.*"}, {tag: "latest"}},
		"a, b # audit, until May":   {{tag: "a", reason: "audit, until May"}, {tag: "b", reason: "audit, until May"}},
		"a # audit, b # rollback":   {{tag: "a", reason: "audit"}, {tag: "b", reason: "rollback"}},
		"a # bug #12, see #13":      {{tag: "a", reason: "bug #12, see #13"}},
		"# ours\r\na # why\r\n\nb":  {{tag: "a", reason: "why"}, {tag: "b"}},
		"sha256:4f2a, @4f2a9, 2024": {{digest: "sha256:4f2a"}, {digest: "4f2a9"}, {tag: "2024"}},
		"4f2a9c8":                   {{tag: "4f2a9c8", digest: "4f2a9c8"}},
	} {
		got, err := parseKeep(annotation)
		for i := range got {
			got[i].text = ""
		}
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(keepEntry{})); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", annotation, err, diff)
		}
	}
	for _, annotation := range []string{"v1 v2", "v[1", "shop/api:latest", "api:latest", "sha256:xyz", "v1;v2", `"v1"`, "# keep all", ","} {
		if got, err := parseKeep(annotation); err == nil {
			t.Errorf("%q is read as %+v", annotation, got)
		}
	}
}

func TestTeamPins(t *testing.T) {
	keep := func(f *fixture, annotation string) { f.stream("shop/api").Keep = annotation }
	runScenarios(t, map[string]scenario{
		"a digest":       {func(f *fixture) { keep(f, digestOf("A").String()) }, "B | B"},
		"a short digest": {func(f *fixture) { keep(f, digestOf("A").Short()) }, "B | B"},
		"a tag":          {func(f *fixture) { f.commits(); keep(f, "commit-1 # a bug") }, "A B C2 | A B C2"},
		"a typo":         {func(f *fixture) { f.image("shop/api", "U", oneDay); keep(f, "commit-[") }, "|"},
		"an untagged image of the stream": {func(f *fixture) {
			f.image("shop/api", "U", oneDay)
			keep(f, digestOf("U").String())
		}, "A B | A B"},
		"ignored by the policy": {func(f *fixture) { f.policy.IgnoreTeamPins = true; keep(f, "commit-[") }, "A B | A B"},
		"another stream's images": {func(f *fixture) {
			f.image("shop/api", "U", oneDay)
			f.stream("blog/web").Keep = "*, " + digestOf("A").String() + ", " + digestOf("U").String()
		}, "A B | A B U"},
		"another stream's typo": {func(f *fixture) { f.stream("blog/web").Keep = "[" }, "A B | A B"},
	})
}

func TestTeamPinsThatKeepNothingAsWrittenAreNamed(t *testing.T) {
	for annotation, want := range map[string]string{"latest": "", "latest, lastest": "lastest, in the annotation", "v1 v2": "all of shop/api is kept"} {
		f := five()
		f.stream("shop/api").Keep = annotation
		if got := strings.Join(f.review().Warnings(), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q warns %q", annotation, got)
		}
	}
}

func TestATeamPinSparesWhatWasApproved(t *testing.T) {
	f := five()
	approval := Approve(f.review().Plan())
	f.stream("shop/api").Keep = digestOf("A").String() + " # a late objection"
	r := approval.Narrow(f.snapshot(), f.policy)
	if got := r.Row(f.entry(t, r, "A")).Verdict; got != model.VerdictPinned {
		t.Errorf("got %v", got)
	}
}
