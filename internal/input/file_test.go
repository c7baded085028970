package input

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEncodings(t *testing.T) {
	const clean = "# café\nkey: value\n"
	for name, c := range map[string]struct {
		saving encoding.Encoding
		want   string // empty for a refusal
	}{
		"UTF-8":             {unicode.UTF8, clean},
		"UTF-8 with a mark": {unicode.UTF8BOM, clean},
		"UTF-16LE":          {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean},
		"UTF-16BE":          {unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean},
		"Windows-1252":      {charmap.Windows1252, "# caf\uFFFD\nkey: value\n"},
		"UTF-16LE, no mark": {unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), ""},
		"UTF-16BE, no mark": {unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), ""},
		"UTF-32LE":          {utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), ""},
		"UTF-32BE":          {utf32.UTF32(utf32.BigEndian, utf32.UseBOM), ""},
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			raw, _ := c.saving.NewEncoder().String(strings.ReplaceAll(clean, "\n", newline))
			file, err := FromBytes("f", []byte(raw))
			refused := err != nil && strings.Contains(err.Error(), "UTF-16 with no byte-order mark, save it as UTF-8")
			if c.want == "" && !refused || c.want != "" && (err != nil || string(file.Text) != c.want) {
				t.Errorf("%s with %q: got %+v, %v", name, newline, file, err)
			}
		}
	}
}

func TestLinesOfJoinedFiles(t *testing.T) {
	file, err := FromBytes("f", []byte("\uFEFF# one\r\r\n a#b \t# why\r\n\n\uFEFFc\u00a0\rd"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[int]string{2: "a#b", 4: "c", 5: "d"}, maps.Collect(file.Lines())); diff != "" {
		t.Error(diff)
	}
}

// endless is a pipe that never closes.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("a", len(p))), nil }

func TestReadRefuses(t *testing.T) {
	folder := tree(t, "five")
	_, endlessErr := ReadFrom("pipe", endless{}, MiB)
	_, largeErr := Read(filepath.Join(folder, "five"), 4)
	_, folderErr := Read(folder, MiB)
	for want, err := range map[string]error{"pipe: too large": endlessErr, "is 4 bytes": largeErr, "a folder": folderErr} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Read(filepath.Join(folder, "five"), 5); err != nil {
		t.Errorf("a file at the limit: %v", err)
	}
	if _, err := Read(filepath.Join(folder, "absent"), 5); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), "absent") != 1 {
		t.Errorf("an absent file: %v", err)
	}
}

// tree makes a folder with files of five bytes.
func tree(t *testing.T, names ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("a: 1\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestWalk(t *testing.T) {
	folder := tree(t, "z.json", "b/c.YML", "a.yaml", "README.md", ".git/x.yaml", "b/._c.yaml")
	if errors.Join(os.Symlink(folder, filepath.Join(folder, "b", "loop")), os.Symlink(tree(t, "d.yaml"), filepath.Join(folder, "linked"))) != nil {
		t.Skip("no symbolic links here")
	}
	var want []string
	for _, name := range []string{"a.yaml", "b/c.YML", "linked/d.yaml", "z.json"} {
		want = append(want, filepath.Join(folder, name))
	}
	got, err := Walk(folder)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, and (-want +got):\n%s", err, diff)
	}
	if err := os.Symlink("nowhere", filepath.Join(folder, "lost.yaml")); err != nil {
		t.Fatal(err)
	}
	if _, err := Walk(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a broken link to a manifest: got %v", err)
	}
}
