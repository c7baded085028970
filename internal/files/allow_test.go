package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestAllowListOfVersion1(t *testing.T) {
	path := sample("tag-allow-list.yaml")
	got, err := ReadAllowList(path)
	want := []model.Allowance{
		{Ref: "legacy-exporter:*", Reason: "the service is off everywhere, and goes in the next release", Source: path + ":4"},
		{Variable: "vendor_*_image_full", Reason: "each site gives the vendor's tag with -e", Source: path + ":6"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v, diff:\n%s", err, diff)
	}
}

func TestBadAllowList(t *testing.T) {
	const head = "apiVersion: prune-review/v1\nkind: TagAllowList\nallow:\n"
	for text, want := range map[string]string{
		"api:1 it is known\n":              "kind: TagAllowList",
		head + "- {ref: 'api:1'}":          "line 4: allow[0]: give a `reason`",
		head + "- {reason: known}":         "give the `ref` or the `variable`",
		head + "- {ref: '[', reason: a}":   "not a valid pattern",
		head + "- {image: api, reason: a}": "line 4: allow[0].image: unknown key",
		head + "- api:1":                   "line 4: allow[0]: expected keys with values",
	} {
		path := filepath.Join(t.TempDir(), "allow.yml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadAllowList(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
