//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestMain builds the binary once, and puts it first on PATH.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "prune-review-e2e")
	if err == nil {
		err = build(dir)
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func build(dir string) error {
	if out, err := exec.Command("go", "build", "-o", dir, "../..").CombinedOutput(); err != nil {
		return fmt.Errorf("building prune-review: %w\n%s", err, out)
	}
	return os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
