//go:build unix

package journal

import (
	"path/filepath"
	"syscall"
	"testing"
)

// Opening a pipe that nobody writes to would never return.
func TestAPipeAmongTheJournalsIsNotOpened(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if logs, err := Unfinished([]string{path}, testCluster); len(logs) > 0 || err != nil {
		t.Errorf("found %v, %v", logs, err)
	}
}
