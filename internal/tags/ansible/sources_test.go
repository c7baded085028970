package ansible

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
	"github.com/prune-review/prune-review/model"
)

const sourcesHeader = "apiVersion: prune-review/v1\nkind: TagSources\n"

// images holds labels by image, and files by image:path.
type images struct {
	labels map[string]map[string]string
	files  fileTexts
}

func (i images) Labels(_ context.Context, image string) (map[string]string, error) {
	if image == "down:1" {
		return nil, errors.New("503")
	}
	if labels, ok := i.labels[image]; ok {
		return labels, nil
	}
	return nil, model.ErrNotFound
}

func (i images) File(_ context.Context, image, path string) ([]byte, error) {
	if content, ok := i.files[image+":"+path]; ok {
		return []byte(content), nil
	}
	return nil, model.ErrNotFound
}

func git(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func commit(t *testing.T, repo string, f fileTexts) string {
	t.Helper()
	f.write(t)
	git(t, "init", "-qb", "main", repo)
	git(t, "-C", repo, "add", ".")
	git(t, "-C", repo, "commit", "-qm", "change")
	return git(t, "-C", repo, "rev-parse", "HEAD")
}

func loadSources(t *testing.T, body string, options Options, refs ...string) (_ Result, err error) {
	t.Helper()
	fileTexts{"ci/sources.yml": sourcesHeader + body}.write(t)
	if options.Sources, err = ReadSources("ci/sources.yml"); err != nil {
		return Result{}, err
	}
	for _, ref := range refs {
		if err := options.Sources.SetRef(ref); err != nil {
			return Result{}, err
		}
	}
	return tryLoad(t, options)
}

func TestPredictedAndRecorded(t *testing.T) {
	fileTexts{defaults: "api_image_full: 'img:{{ tag }}'"}.enter(t)
	built := commit(t, "site", fileTexts{"site/all/v.yml": "tag: built"})
	git(t, "-C", "site", "branch", "2025.10")
	next := commit(t, "site", fileTexts{"site/all/v.yml": "tag: next"})
	git(t, "clone", "-q", "site", "clone")
	fileTexts{"site/all/v.yml": "tag: uncommitted"}.write(t)
	url := "file://" + tree.Disk{}.Absolute("site")
	registry := images{labels: map[string]map[string]string{
		"built:1": {"commit": built}, "short:1": {"commit": built[:8]}, "bare:1": nil,
		"lost:1": {"commit": strings.Repeat("1", 40)}, "branch:1": {"commit": "main"},
	}}
	tests := []struct {
		name, git, ref, image string
		predicted             bool
		refs                  []string
		want                  string // the commit
		mode                  model.SourceMode
		says                  []string
	}{
		{name: "built", image: "built:1", want: built, mode: model.Recorded},
		{name: "not built yet", want: next, mode: model.Predicted},
		{name: "--predicted", image: "down:1", predicted: true, want: next, mode: model.Predicted},
		{name: "a ref that looks like a number", ref: "2025.10", want: built, mode: model.Predicted},
		{name: "a branch that a clone has not checked out", git: "../clone", ref: "2025.10", want: built, mode: model.Predicted},
		{name: "--ref by repository", refs: []string{"site=" + built}, want: built, mode: model.Predicted},
		{name: "--ref by source", refs: []string{"vars[0]=2025.10"}, want: built, mode: model.Predicted},
		{name: "a URL", git: url, want: next, mode: model.Predicted},
		{name: "a short commit from a URL", git: url, image: "short:1", want: built, mode: model.Recorded},
		{name: "no label", image: "bare:1", says: []string{"label commit of bare:1 is missing", "--predicted"}},
		{name: "a lost commit", image: "lost:1", says: []string{"label commit", "1111111", "lacks", "--predicted"}},
		{name: "a lost commit at a URL", git: url, image: "lost:1", says: []string{"lacks", "--predicted"}},
		{name: "a label that is no commit", image: "branch:1", says: []string{"not a commit id"}},
		{name: "a failing registry", image: "down:1", says: []string{"503", "--predicted"}},
		{name: "no such ref", ref: "gone", says: []string{`"gone"`, "--ref vars[0]=REF"}},
		{name: "no such name", refs: []string{"other=main"}, says: []string{`"other"`, `"site"`}},
		{name: "a ref like an option", ref: "--all", says: []string{"dash"}},
		{name: "a refspec", git: url, ref: "main:other", says: []string{"not a branch"}},
		{name: "a repository like an option", git: "--version", says: []string{"dash"}},
		{name: "a transport that is a command", git: "ext::true", says: []string{"not allowed"}},
		{name: "a folder inside a repository", git: "../site/all", says: []string{"not a git repository"}},
	}
	t.Setenv("LC_ALL", "C")
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			body := fmt.Sprintf("roles: {path: ../roles}\nvars: [{git: %q, path: all, ref: %s, recorded: {image: %q, label: commit}}]",
				cmp.Or(test.git, "../site"), cmp.Or(test.ref, "main"), cmp.Or(test.image, "unbuilt:1"))
			result, err := loadSources(t, body, Options{Images: registry, Predicted: test.predicted}, test.refs...)
			if test.says != nil {
				wantError(t, err, test.says...)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			got := []string{result.Requests[0].Text, result.Sources.Sources[1].Commit, string(result.Sources.Mode)}
			if diff := gocmp.Diff([]string{map[string]string{built: "img:built", next: "img:next"}[test.want], test.want, string(test.mode)}, got); diff != "" {
				t.Error(diff)
			}
			wantWords(t, result.Requests[0].Chain[1].Source, "@"+test.want[:7]+":all/v.yml:1")
		})
	}
}

func TestPatches(t *testing.T) {
	diff := func(name, hunk string) string { return "--- a/" + name + "\n+++ b/" + name + "\n" + hunk }
	const main = "ansible/roles/api/defaults/main.yml"
	fileTexts{}.enter(t)
	commit(t, "kolla", fileTexts{"kolla/" + main: "api_image_full: api:1\n", "kolla/ansible/roles/old/defaults/main.yml": "old_image_full: old:1\n"})
	fileTexts{
		"good/1.patch":      diff(main, "@@ -1 +1 @@\n-api_image_full: api:1\n+api_image_full: api:2\n") + diff("ansible/site.yml", "@@ -1 +1 @@\n-a\n+b\n"),
		"good/2.patch":      diff(main, "@@ -1 +1 @@\n-api_image_full: api:2\n+api_image_full: api:3\n"),
		"good/more/3.diff":  "--- /dev/null\n+++ b/ansible/roles/new/defaults/main.yml\n@@ -0,0 +1 @@\n+new_image_full: new:1\n",
		"good/more/4.patch": "--- a/ansible/roles/old/defaults/main.yml\n+++ /dev/null\n@@ -1 +0,0 @@\n-old_image_full: old:1\n",
		"good/README":       "not a patch",
		"stale/1.patch":     diff(main, "@@ -1 +1 @@\n-api_image_full: api:0\n+api_image_full: api:2\n"),
		"lost/1.patch":      diff("ansible/roles/gone/defaults/main.yml", "@@ -1 +1 @@\n-a: 1\n+a: 2\n"),
	}.write(t)
	for _, roles := range []string{"git: ../kolla, path: ansible/roles", "path: ../kolla/ansible/roles"} {
		result, err := loadSources(t, "roles: {"+roles+", patches: {path: ../good}}", Options{})
		if err != nil || len(result.Requests) != 2 || result.Requests[0].Text != "api:3" || result.Requests[1].Text != "new:1" {
			t.Errorf("%s: got %+v, %v; want api:3 and new:1", roles, result.Requests, err)
		}
		_, err = loadSources(t, "roles: {"+roles+", patches: {path: ../stale}}", Options{})
		wantError(t, err, "stale/1.patch", main, "does not apply")
		_, err = loadSources(t, "roles: {"+roles+", patches: {path: ../lost}}", Options{})
		wantError(t, err, "lost/1.patch", "roles/gone")
	}
}

func TestPathsInACommit(t *testing.T) {
	fileTexts{"site/roles/api/defaults/main.yml": "api_image_full: 'img:{{ tag }}'", "site/-v.yml": "tag: linked", "secret.yml": "tag: secret"}.enter(t)
	if errors.Join(os.Symlink("-v.yml", "site/in.yml"), os.Symlink(filepath.Join("..", "secret.yml"), "site/out.yml")) != nil {
		t.Skip("no symbolic links here")
	}
	commit(t, "site", nil)
	for path, want := range map[string]string{
		"in.yml": "img:linked", "-v.yml": "img:linked", "out.yml": "leads out", "../secret.yml": "leads out",
		"gone.yml": "does not exist", "in.yml\nHEAD": "control character",
	} {
		result, err := loadSources(t, fmt.Sprintf("roles: {git: ../site, path: roles}\nvars: [{git: ../site, path: %q}]", path), Options{})
		if err != nil {
			wantError(t, err, want)
		} else {
			wantWords(t, result.Requests[0].Text, want)
		}
	}
}

func TestRenderedVars(t *testing.T) {
	fileTexts{
		defaults:        "api_image_full: 'img:{{ tag }}'\nseries: default",
		"ci/v.yml.j2":   "tag: \"{{ versions['api'] | default(release) }}-{{ '{{' }} series {{ '}}' }}-{{ later }}\"",
		"ci/broken.j2":  "tag: {{ gone }}",
		"ci/values.yml": "release: 2026.10\nversions: {}\nlater: '{{ series }}'",
	}.enter(t)
	result, err := loadSources(t, "roles: {path: ../roles}\nvars: [{path: v.yml.j2, context: values.yml}]", Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantWords(t, result.Requests[0].Text, "img:2026.1-default-default")
	wantWords(t, strings.Join(result.Warnings, ""), "values.yml:1", "2026.10")
	_, err = loadSources(t, "roles: {path: ../roles}\nvars: [{path: broken.j2, context: values.yml}]", Options{})
	wantError(t, err, "broken.j2", "gone is undefined")

	commit(t, "release", fileTexts{"release/v.j2": "tag: v{{ release }}", "release/own.yml": "release: 7"})
	for entry, want := range map[string]string{
		"{git: ../release, path: v.j2, context: own.yml}":                        "img:v7",
		"{git: ../release, path: v.j2, context: values.yml}":                     "img:v2026.1",
		"{path: ../release/v.j2, contextFrom: {git: ../release, path: own.yml}}": "img:v7",

		"{path: ../release/v.j2, contextFrom: [{path: values.yml}, {git: ../release, path: own.yml}]}": "img:v7",
		"{path: ../release/v.j2, contextFrom: [{git: ../release, path: own.yml}, {path: values.yml}]}": "img:v2026.1",
	} {
		if result, err := loadSources(t, "roles: {path: ../roles}\nvars: ["+entry+"]", Options{}); err != nil || result.Requests[0].Text != want {
			t.Errorf("%s: got %v, %v; want %s", entry, result.Requests, err, want)
		}
	}
}

func TestAChainCallsASourceByItsName(t *testing.T) {
	fileTexts{defaults: "api_image_full: 'img:{{ tag }}'"}.enter(t)
	commit(t, "checkout", fileTexts{"checkout/all.yml": "tag: v1"})
	for name, want := range map[string]string{"name: site, ": "site@", "": "checkout@"} {
		result, err := loadSources(t, "roles: {path: ../roles}\nvars: [{"+name+"git: ../checkout, path: all.yml}]", Options{})
		if err != nil {
			t.Fatal(err)
		}
		wantWords(t, result.Requests[0].Chain[1].Source, want)
	}
}

func TestPushedFromAnImage(t *testing.T) {
	fileTexts{defaults: "api_image_full: img:1"}.enter(t)
	digest := model.DigestOf(nil).String()
	registry := images{
		labels: map[string]map[string]string{"built:1": {"sbom": "elsewhere.example/sbom@" + digest}},
		files:  fileTexts{"r.example/sbom:1:/sbom.yml": "by tag", "r.example/sbom@" + digest + ":/sbom.yml": "by digest"},
	}
	for predicted, want := range map[bool]string{false: "by digest", true: "by tag"} {
		result, err := loadSources(t, "roles: {path: ../roles}\npushed: {image: r.example/sbom:1, path: /sbom.yml, recorded: {image: built:1, label: sbom}}",
			Options{Images: registry, Predicted: predicted})
		if err != nil || string(result.Pushed.Text) != want {
			t.Errorf("got %v, %v; want the file %s", result.Pushed, err, want)
		}
	}
}

func TestBadSourcesFile(t *testing.T) {
	fileTexts{}.enter(t)
	const roles = "roles: {path: a}\n"
	for body, want := range map[string]string{
		"":                                    "`roles` is missing",
		"roles: {path: a, branch: b}":         "line 3: roles.branch: unknown key",
		"roles: {path: a, context: b}":        "line 3: roles.context: unknown key",
		"roles: {path: a, patches: {git: b}}": "line 3: roles.patches: `path` is missing",
		roles + "vars:\n- path: b\n  contextFrom: {git: c}": "line 6: vars[0].contextFrom: `path` is missing",
		"roles: {git: a}":          "`path` is missing",
		"roles: {path: a, ref: b}": "`ref` needs `git`",
		roles + "vars: {path: b}":  "line 4: vars: expected a list",
		roles + "vars: [{path: b, context: c, contextFrom: {path: d}}]": "not both",
		roles + "vars: [{path: b, contextFrom: [{path: d, rev: e}]}]":   "rev",
		roles + "ansibleCore: 2.30":                                     `"2.30" is not supported`,
		roles + "ansibleCore: '2.16.9'":                                 "2.17 to 2.20",
		roles + "ansibleCore: 2.170":                                    "2.17 to 2.20",
		roles + "pushed: {image: A, path: b}":                           "not an image name",
		roles + "pushed: {image: a, git: a, path: b}":                   "neither `git`",
		"roles: {path: a, git: b, recorded: {image: c}}":                "both `image` and `label`",
		"roles: {path: a, recorded: {image: c, label: d}}":              "`recorded` needs `git`",
	} {
		_, err := loadSources(t, body, Options{})
		wantError(t, err, "sources.yml", want)
	}
}

func TestSampleOfVersion1(t *testing.T) {
	sources, err := ReadSources("../../../testdata/v1/tag-sources.yaml")
	if err != nil || sources.Roles.patches.Path != "patches/2025.1" || sources.Vars[1].context[0].Path != "release.yml" || sources.Pushed.Recorded.Label != "org.example.sbom-digest" {
		t.Errorf("got %+v, %v", sources, err)
	}
}

func FuzzSourcesFile(f *testing.F) {
	f.Add("roles: {git: a, path: b, patches: {path: c}, recorded: {image: d, label: e}}\nvars: [{path: f, contextFrom: {git: g, path: h}}]\npushed: {image: i, path: j}")
	f.Fuzz(func(t *testing.T, body string) {
		sources, err := parseSources(&input.File{Text: []byte(sourcesHeader + body)}, tree.Disk{})
		if err != nil {
			return
		}
		for _, source := range sources.inGit() {
			if source.Path == "" || sources.Roles == nil {
				t.Fatalf("accepted %+v", source)
			}
		}
	})
}
