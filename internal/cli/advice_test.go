package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// anyFlag matches a flag of the command or of any below it.
func anyFlag(root *cobra.Command) *regexp.Regexp {
	var names []string
	for commands := []*cobra.Command{root}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		commands[0].Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	}
	return regexp.MustCompile(`--(` + strings.Join(names, "|") + `)($|[^\w-])`)
}

// errorTexts returns the literals that a package makes errors of: in a call of
// errors.New or an Errorf, in a method Error, or in what a function returns as
// its error. It follows the package's constants.
func errorTexts(files []*ast.File) (texts []*ast.BasicLit) {
	constants := map[string]ast.Expr{}
	var errorParts []ast.Node
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.GenDecl:
				for _, spec := range node.Specs {
					if value, ok := spec.(*ast.ValueSpec); ok && node.Tok == token.CONST && len(value.Values) == 1 {
						constants[value.Names[0].Name] = value.Values[0]
					}
				}
			case *ast.CallExpr:
				if name := dottedName(node.Fun); name == "errors.New" || strings.HasSuffix(name, ".Errorf") {
					errorParts = append(errorParts, node)
				}
			case *ast.FuncDecl:
				errorParts = append(errorParts, errorsReturnedBy(node)...)
			}
		}
	}
	for i := 0; i < len(errorParts); i++ {
		ast.Inspect(errorParts[i], func(node ast.Node) bool {
			if literal, ok := node.(*ast.BasicLit); ok && !slices.Contains(texts, literal) {
				texts = append(texts, literal)
			} else if name, ok := node.(*ast.Ident); ok && constants[name.Name] != nil {
				errorParts = append(errorParts, constants[name.Name])
				delete(constants, name.Name)
			}
			_, isFunction := node.(*ast.FuncLit) // its own errors are parts already
			return !isFunction
		})
	}
	return texts
}

func errorsReturnedBy(function *ast.FuncDecl) (parts []ast.Node) {
	if function.Name.Name == "Error" {
		return []ast.Node{function}
	}
	results := function.Type.Results
	if results == nil || dottedName(results.List[len(results.List)-1].Type) != "error" {
		return nil
	}
	for node := range ast.Preorder(function) {
		if statement, ok := node.(*ast.ReturnStmt); ok && len(statement.Results) == results.NumFields() {
			parts = append(parts, statement.Results[len(statement.Results)-1])
		}
	}
	return parts
}

func dottedName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return dottedName(expr.X) + "." + expr.Sel.Name
	}
	return ""
}

func TestNoLibraryErrorNamesAFlag(t *testing.T) {
	flag, positions := anyFlag((&app{}).rootCommand()), token.NewFileSet()
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case filepath.ToSlash(path) == "../../internal/cli":
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err == nil && file.Name.Name != "main" {
			packages[filepath.Dir(path)] = append(packages[filepath.Dir(path)], file)
		}
		return err
	})
	if err != nil || len(packages) == 0 {
		t.Fatalf("found %d packages: %v", len(packages), err)
	}
	rcloneCommand := regexp.MustCompile("`rclone [^`]*`") // its flags are not ours
	for _, files := range packages {
		for _, text := range errorTexts(files) {
			if name := flag.FindString(rcloneCommand.ReplaceAllString(text.Value, "")); name != "" {
				t.Errorf("%s names %s: give the error a cause in internal/fault, and that a row in internal/cli/advice", positions.Position(text.Pos()), name)
			}
		}
	}
}

func TestErrorTextsAreFound(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
		const hint = "constant"
		var errA = errors.New("sentinel")
		func (e E) Error() string { return "method" }
		func f() (string, error) {
			warn("warning")
			err := fault.Timeout.Errorf("format", hint)
			return "result", &E{"field"}
		}`, 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, text := range errorTexts([]*ast.File{file}) {
		got = append(got, strings.Trim(text.Value, `"`))
	}
	slices.Sort(got)
	if diff := cmp.Diff([]string{"constant", "field", "format", "method", "sentinel"}, got); diff != "" {
		t.Error(diff)
	}
}

// A row that replaces a phrase would go silent if its library reworded it.
func TestErrorsNameTheirFlags(t *testing.T) {
	tr := newTrial(t)
	tr.write("plan.json", tr.run(0, "images -o json").out)
	tr.write("elsewhere.json", strings.ReplaceAll(tr.out, tr.server.URL, "https://other.example"))
	tr.write("sized.json", tr.run(0, "images -o json --prune-over-size-limit").out)
	tr.write("pushed.txt", "a.example/api:1\n")
	tr.write("sources.yml", "apiVersion: prune-review/v1\nkind: TagSources\nroles: {path: .}\n")
	for line, want := range map[string]string{
		"images --also-context=":                                 "--also-context is empty",
		"images --also-context=absent":                           "error: --also-context=absent: ",
		"images --in-use=":                                       "--in-use is empty",
		"images --in-use=absent":                                 "error: --in-use: ",
		"images --abort-over=1Ki":                                "over --abort-over=1Ki\ncheck the plan, then raise",
		"apply elsewhere.json":                                   "log in there, or choose it with --context",
		"apply plan.json --keep-tags=1":                          "can keep nothing here: the plan has no rule that removes tags\nto keep more",
		"apply sized.json --keep-tag-revisions=1":                "made with --prune-over-size-limit, which",
		"tags --live --pushed=pushed.txt --platform=linux/arm64": "error: --platform cannot be checked",
		"tags --sources=sources.yml --ref=main":                  `error: --ref "main": expected NAME=REF`,
	} {
		tr.run(exitError, line).says(want)
	}
}
