package registry_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/registry"
)

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]registry.Address{
		"registry.example":               {Host: "registry.example"},
		"registry.example:5000/":         {Host: "registry.example:5000"},
		"https://registry.example":       {Scheme: "https", Host: "registry.example"},
		"HTTP://registry.example:5000/":  {Scheme: "http", Host: "registry.example:5000"},
		"[::1]:5000":                     {Host: "[::1]:5000"},
		"image-registry.namespace.svc:1": {Host: "image-registry.namespace.svc:1"},
	} {
		if got, err := registry.ParseAddress(text); got != want || err != nil {
			t.Errorf("ParseAddress(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestParseAddressRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "expected",
		"https://":                       "expected",
		":5000":                          "expected",
		"registry.example:":              "expected",
		"registry.example:port":          "expected",
		"registry.example:70000":         "expected",
		"two words":                      "expected",
		"ftp://registry.example":         "scheme",
		"registry.example/v2":            "path",
		"registry.example?a=b":           "query",
		"registry.example#top":           "fragment",
		"me:secret@registry.example":     "password",
		"https://me:secret@bad host:000": "expected",
	} {
		_, err := registry.ParseAddress(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("ParseAddress(%q) gives %v; want %q and no password", text, err, want)
		}
	}
}

func TestLoadTrust(t *testing.T) {
	server := newWorld(t).server
	good, bad := filepath.Join(t.TempDir(), "ca.crt"), filepath.Join(t.TempDir(), "notes.txt")
	for path, content := range map[string][]byte{good: server.CA, bad: []byte("no certificate")} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if trust, err := registry.LoadTrust(good, false); err != nil || len(trust.CAs) != 1 || trust.Insecure {
		t.Errorf("a good file gives %v, %v", trust, err)
	}
	_, err := registry.LoadTrust(good, true)
	wantError(t, advice.Add(err), "--certificate-authority cannot be specified with --force-insecure")
	_, err = registry.LoadTrust(bad, false)
	wantError(t, err, bad, "no certificate")
	_, err = registry.LoadTrust(good+".absent", false)
	wantError(t, advice.Add(err), "--certificate-authority", "ca.crt.absent")
}
