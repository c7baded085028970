//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/tags/ansible/patch"
)

const noValue = "no value"

func writeTree(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// layeredProject has every rank of variables, and a role that holds each corner of the unit tests.
func layeredProject(t *testing.T) map[string]string {
	corners := ""
	for i, line := range strings.Split(readText(t, "../tags/ansible/testdata/corners/cases.tsv"), "\n") {
		if template, _, ok := strings.Cut(line, "\t"); ok {
			corners += fmt.Sprintf("c%[1]d: %[2]q\nc%[1]d_image_full: 'img:{{ c%[1]d }}'\n", i, template)
		}
	}
	return map[string]string{
		"roles/corners/defaults/main.yml": corners,
		"group_vars/all/00-corners.yml":   readText(t, "../tags/ansible/testdata/corners/vars.yml"),
		"group_vars/all/10-site.yml":      "server_tag: early\nby_flag: early\nweb_tag: early",
		"group_vars/all/9-late.yml":       "server_tag: 3.10",
		"group_vars/all/nested/a.json":    `{"web_tag": "nested"}`,
		"group_vars/all/notes.txt":        "web_tag: unread",
		"site.yml":                        "by_file: site\nby_flag: site",
		"roles/metrics/defaults/main.yml": `own: metrics
server_tag: default
exporter_tag: "{{ server_tag }}"
exporter_image_full: "img:{{ exporter_tag }}-{{ own }}"`,
		"roles/web/defaults/main/images.yml": `web_image_full: "img:{{ web_tag }}-{{ own }}-{{ by_file }}-{{ by_flag }}"
leak_image_full: "img:{{ exporter_tag }}"`,
		"roles/web/defaults/main/own.yml": "own: web",
	}
}

func TestTagsResolveAsAnsiblePlaybook(t *testing.T) {
	root := t.TempDir()
	writeTree(t, root, layeredProject(t))
	extra := "by_flag=1.10"
	report := tagsReport(t, run(t, "", "tags", "--roles", root+"/roles", "--vars", root+"/group_vars/all", "--vars", root+"/site.yml",
		"-e", extra, "--pushed", tempFile(t, "pushed.txt", "img:1"), "-o", "json").want(t, 2))

	got, tasks := map[string]string{}, map[string]string{}
	for _, f := range report.Findings {
		if got[f.Origin.Variable] = f.Subject; !strings.HasPrefix(f.Subject, "img:") {
			got[f.Origin.Variable] = noValue
		}
		tasks[f.Origin.Role] += fmt.Sprintf("  - {name: %[1]s, debug: {msg: '{{ %[1]s }}'}, ignore_errors: true}\n", f.Origin.Variable)
	}
	playbook := ""
	for role, list := range tasks {
		playbook += "- hosts: localhost\n  connection: local\n  gather_facts: false\n  vars_files: [site.yml]\n  roles: [" + role + "]\n  tasks:\n" + list
	}
	writeTree(t, root, map[string]string{"play.yml": playbook})
	cmd := command(t, "", "ansible-playbook", "-i", "localhost,", "-e", extra, root+"/play.yml")
	cmd.Env = append(cmd.Env, "LC_ALL=C.UTF-8")
	want := printedByAnsible(t, finish(t, cmd).want(t, 0).stdout)
	if diff := cmp.Diff(want, got); diff != "" || len(want) < 50 {
		t.Errorf("of %d variables (-ansible +ours):\n%s", len(want), diff)
	}
}

func printedByAnsible(t *testing.T, log string) map[string]string {
	printed, message := map[string]string{}, regexp.MustCompile(`ok: \[localhost\] => \{\s*"msg": (".*")`)
	for _, task := range strings.Split(log, "TASK [")[1:] {
		variable, _, _ := strings.Cut(task, "]")
		value := noValue
		if match := message.FindStringSubmatch(task); match != nil {
			check(t, json.Unmarshal([]byte(match[1]), &value))
		}
		printed[variable] = value
	}
	return printed
}

// Each round makes a diff between two files, and applies it to a third that has drifted from the first.
func TestPatchesApplyAsInGNUPatch(t *testing.T) {
	rng, root := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	edit := func(lines []string, edits int) []string {
		lines = slices.Clone(lines)
		for range edits {
			at := rng.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(at+rng.IntN(2), len(lines)), []string{fmt.Sprintln("line", rng.IntN(40))}[:min(1, rng.IntN(6))]...)
		}
		return lines
	}
	tool := func(program string, args ...string) outcome {
		cmd := command(t, "", program, args...)
		cmd.Dir = root
		return finish(t, cmd)
	}
	applied := map[bool]int{}
	for round := range 300 {
		base := edit(nil, 80)
		drifted := strings.Join(edit(base, rng.IntN(6)), "")
		writeTree(t, root, map[string]string{"a/f": strings.Join(base, ""), "b/f": strings.Join(edit(base, 3), ""), "f": drifted})
		diff := tool("diff", "-u", "a/f", "b/f").stdout
		if diff == "" {
			continue
		}
		writeTree(t, root, map[string]string{"change.patch": diff})
		fits := tool("patch", "-p1", "--batch", "--forward", "-i", "change.patch").status == 0
		files, err := patch.Parse(diff)
		check(t, err)
		got, err := files[0].Apply(drifted)
		if want := readText(t, root+"/f"); fits != (err == nil) || fits && got != want {
			t.Fatalf("round %d: patch fits: %t, ours: %v\n%s\n%s\n%s", round, fits, err, diff, drifted, cmp.Diff(want, got))
		}
		applied[fits]++
	}
	if applied[true] < 100 || applied[false] < 20 {
		t.Errorf("too few rounds of one kind: %v", applied)
	}
}
