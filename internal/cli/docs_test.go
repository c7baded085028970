package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
)

var update = flag.Bool("update", false, "write docs/commands.md again")

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func pages(t *testing.T) []string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	return append(paths, filepath.Join(root, "README.md"))
}

func TestTheReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Commands and flags\n\nThis page is generated from `--help`. With no command, `prune-review` runs `images`.\n")
	described := map[string]string{}
	var describe func(*cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			writeReference(&page, cmd, described)
			describe(cmd)
		}
	}
	cobra.EnableCommandSorting = false
	defer func() { cobra.EnableCommandSorting = true }()
	describe((&app{name: "prune-review"}).rootCommand())

	const path = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(readPage(t, path), page.String()); diff != "" {
		t.Errorf("run go test ./internal/cli -update:\n%s", diff)
	}
}

// writeReference gives a table that an earlier command has as a link to it.
func writeReference(page *strings.Builder, cmd *cobra.Command, described map[string]string) {
	name := strings.TrimPrefix(cmd.CommandPath(), "prune-review ")
	fmt.Fprintf(page, "\n## %s\n\n`%s`\n\n%s.\n", name, cmd.UseLine(), cmd.Short)
	if cmd.HasExample() {
		fmt.Fprintf(page, "\n```sh\n%s\n```\n", strings.ReplaceAll(strings.TrimSpace(cmd.Example), "\n  ", "\n"))
	}
	for _, s := range help.Groups(cmd) {
		table := fmt.Sprintf("\n| %s | |\n|---|---|\n", s.Heading)
		s.Flags.VisitAll(func(flag *pflag.Flag) {
			flagName, meaning := describeFlag(flag)
			table += fmt.Sprintf("| `%s` | %s |\n", strings.ReplaceAll(flagName, "|", `\|`), strings.NewReplacer("|", `\|`, "*", `\*`).Replace(meaning))
		})
		if first, ok := described[table]; ok {
			fmt.Fprintf(page, "\n%s: as for [%s](#%s).\n", s.Heading, first, first)
			continue
		}
		described[table] = name
		page.WriteString(table)
	}
}

// describeFlag returns "-o, --output FORMAT", and its meaning with its default.
func describeFlag(flag *pflag.Flag) (name, meaning string) {
	value, meaning := pflag.UnquoteUsage(flag)
	name = strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
		meaning += " (default " + flag.DefValue + ")"
	}
	return name, meaning
}

var (
	// A page shows a command, or a file whose first line is a comment with its name.
	shown     = regexp.MustCompile("(?m)^ *(?:prune-review|go run \\.) ([^\n]*)$|^```yaml\n# (\\S+?)(, continued)?\n([^`]*)```")
	shellWord = regexp.MustCompile(`(?:'[^']*'|[^ '])+`)
)

// TestTheCommandsInTheDocsRun runs each page's commands in order, on the demo.
func TestTheCommandsInTheDocsRun(t *testing.T) {
	ran := 0
	for _, path := range pages(t) {
		steps := shown.FindAllStringSubmatch(withoutProse(readPage(t, path)), -1)
		// These name the reader's own playbooks and hosts, which no test may reach for.
		if len(steps) == 0 || slices.Contains([]string{"commands.md", "ansible.md", "any-registry.md"}, filepath.Base(path)) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			tr := readersTrial(t, filepath.Base(path))
			for _, step := range steps {
				switch line, file, content := step[1], step[2], step[4]; {
				case step[3] != "":
					tr.write(file, tr.read(file)+content)
				case file != "":
					tr.write(file, content)
				case !strings.Contains(line, "--serve"): // the trial is that server
					tr.runShown(line)
					ran++
				}
			}
		})
	}
	if ran == 0 {
		t.Error("no page shows a command")
	}
}

// withoutProse keeps what is fenced or indented.
func withoutProse(page string) string {
	var code strings.Builder
	fenced := false
	for line := range strings.Lines(page) {
		isFence := strings.HasPrefix(line, "```")
		if fenced = fenced != isFence; fenced || isFence || strings.HasPrefix(line, "    ") {
			code.WriteString(line)
		}
	}
	return code.String()
}

// readersTrial has the files that the pages take a reader to have.
func readersTrial(t *testing.T, page string) *trial {
	t.Helper()
	if page == "leftovers.md" {
		cluster, oldRelease, newRelease := generate.Upgrade(time.Now())
		tr := serveTrial(t, cluster)
		tr.write("v1.4.yaml", oldRelease)
		tr.write("v2.0.yaml", newRelease)
		return tr
	}
	tr := serveTrial(t, generate.Demo(time.Now(), 0))
	tr.server.RunOperator(sandbox.RegistrySetup{Replicas: 2})
	tr.write("token", tr.server.Token)
	tr.write("stores.txt", "registry.example/shop/cart:latest\n")
	tr.write("gitops/pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{image: registry.example/shop/cart}]}}\n")
	return tr
}

func (tr *trial) runShown(line string) {
	tr.t.Helper()
	line, comment, _ := strings.Cut(line, " # ")
	line, output, _ := strings.Cut(line, " > ")
	status := 0
	_, _ = fmt.Sscanf(comment, "exits %d", &status)
	args := shellWord.FindAllString(line, -1)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "'", "")
	}
	if tr.runArgs(status, args); strings.Contains(tr.errOut, "matches no") {
		tr.t.Errorf("%s names something that the demo lacks:\n%s", line, tr.errOut)
	}
	if output != "" {
		tr.write(strings.TrimSpace(output), tr.out)
	}
}

var (
	pageLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	pageHeading = regexp.MustCompile(`(?m)^#+ (.+)$`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, path := range pages(t) {
		for _, link := range pageLink.FindAllStringSubmatch(readPage(t, path), -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if !folders.Exists(target) || link[2] != "" && !hasAnchor(readPage(t, target), link[2]) {
				t.Errorf("%s has the dead link %s", filepath.Base(path), link[0])
			}
		}
	}
}

func hasAnchor(page, anchor string) bool {
	for _, heading := range pageHeading.FindAllStringSubmatch(page, -1) {
		if strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", "?", "", ".", "").Replace(strings.ToLower(heading[1])) == anchor {
			return true
		}
	}
	return false
}
