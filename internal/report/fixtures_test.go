package report

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const (
	day = 24 * time.Hour
	mib = 1 << 20
)

func planText(t testing.TB, plan model.Plan, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := WritePlan(&out, plan, format, Objections{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	fixture.Same(t, fixture.Load(t, path), got)
}
