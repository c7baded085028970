package ansible

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/model"
)

const defaults = "roles/api/defaults/main.yml"

type fileTexts map[string]string

func (f fileTexts) write(t testing.TB) {
	t.Helper()
	for name, content := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// enter moves to a new folder that holds the files.
func (f fileTexts) enter(t testing.TB) {
	t.Helper()
	t.Chdir(t.TempDir())
	f.write(t)
}

func tryLoad(t testing.TB, options Options) (Result, error) {
	t.Helper()
	if options.Sources.Roles == nil {
		options.Sources.Roles = &Source{Path: "roles"}
	}
	options.Suffix = DefaultSuffix
	return Load(t.Context(), options)
}

func load(t testing.TB, options Options) Result {
	t.Helper()
	result, err := tryLoad(t, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// resolved gives a request's text, or "!" and the rule that makes it unresolvable.
func resolved(request model.Request) string {
	if request.Answer != nil {
		return "!" + string(request.Answer.Reason.Rule)
	}
	return request.Text
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(filepath.ToSlash(text), word) {
			t.Errorf("%q does not say %q", text, word)
		}
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one that says %q", words)
	}
	wantWords(t, advice.Add(err).Error(), words...)
}
