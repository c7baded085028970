package files

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/prune-review/prune-review/model"
)

const (
	day       = 24 * time.Hour
	policyTop = "apiVersion: prune-review/v1\nkind: Policy\n"
)

func planText(t testing.TB, plan model.Plan, format Syntax) string {
	t.Helper()
	var out strings.Builder
	if err := WritePlan(&out, plan, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// sample returns the path of a file of format version 1. These are never rewritten.
func sample(name string) string { return filepath.Join("..", "..", "testdata", "v1", name) }

// powerShell returns text as Windows PowerShell's > saves it.
func powerShell(text string) string {
	out := bytes.NewBufferString("\xff\xfe")
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r\n"))) {
		out.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	return out.String()
}
