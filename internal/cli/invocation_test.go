package cli

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// suggestedCommands returns what the product's string literals put in backticks, by place.
func suggestedCommands(t *testing.T) map[string]string {
	commands, files := map[string]string{}, token.NewFileSet()
	quoted := regexp.MustCompile("`((?:oc|prune-review) [^`]*)`")
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				message, _ := strconv.Unquote(literal.Value)
				for i, match := range quoted.FindAllStringSubmatch(message, -1) {
					commands[fmt.Sprint(files.Position(literal.Pos()), "#", i)] = match[1]
				}
			}
		}
		return nil
	})
	if err != nil || len(commands) == 0 {
		t.Fatalf("found %d commands: %v", len(commands), err)
	}
	return commands
}

func TestSuggestedCommandsAreWhole(t *testing.T) {
	unfinished := regexp.MustCompile(`\.\.\.|…|\b[A-Z]{3,}\b|<\w+>| -f$`)
	for place, command := range suggestedCommands(t) {
		if unfinished.MatchString(command) {
			t.Errorf("%s: `%s` cannot be pasted", place, command)
		}
		ours, _, _ := strings.Cut(command, " | ")
		words := strings.Fields(ours)
		if words[0] != "prune-review" || strings.Contains(command, "%") {
			continue
		}
		cmd, args, err := (&app{name: "prune-review"}).rootCommand().Find(words[1:])
		if err == nil {
			err = cmd.ParseFlags(args)
		}
		if err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("%s: `%s`: %v", place, command, err)
		}
	}
}

// paste runs the command that follows some words of the last output, as a shell would split it.
func (tr *trial) paste(status int, pattern string) *trial {
	tr.t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		tr.t.Skip(err)
	}
	match := regexp.MustCompile(pattern).FindStringSubmatch(tr.errOut)
	if match == nil {
		tr.t.Fatalf("nothing matches %s in:\n%s", pattern, tr.errOut)
	}
	words, err := exec.CommandContext(tr.ctx, "sh", "-c", `printf '%s\n' `+match[1]).Output()
	if err != nil {
		tr.t.Fatalf("%s: %v", match[1], err)
	}
	return tr.runArgs(status, strings.Split(strings.TrimSpace(string(words)), "\n"))
}

func TestUndoCommandCanBePasted(t *testing.T) {
	tr := newTrial(t)
	tr.write("my cluster's/config", tr.read(tr.server.Kubeconfig))
	t.Setenv("KUBECONFIG", "none")
	tr.runArgs(0, []string{"images", "--untag-only", "--confirm", "--kubeconfig", "my cluster's/config", "--context=sandbox", "--journal", "a $run.jsonl"})
	tr.says("--context=sandbox").paste(0, `prune-review (restore .*)`).kept(tr.a, tr.b)
}

func TestSkipAdviceCanBePasted(t *testing.T) {
	tr := newTrial(t)
	for i := range 8 {
		tr.Define("acme.example/v1", fmt.Sprint("Widget", i), sandbox.Namespaced)
	}
	tr.loginWithout(func(a sandbox.Access) bool { return a.Group == "acme.example" })
	tr.run(1, "images").paste(0, `(--skip-kind=\S+), or`)
}

func TestSuggestedCommandsHideTheToken(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "images --untag-only --confirm --token "+tr.server.Token).says("restore").neverSays(tr.server.Token)
}
