package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// change is one edit of a policy file.
type change struct {
	// byHand completes "or ... by hand", as in "add the pin shop/api:v1".
	byHand string
	// start is the text of a file that does not exist yet. It may be empty.
	start []byte
	// apply makes the same change to what the file says and to its text.
	apply func(*File, tree) error
}

// editFile creates the file if need be. It replaces it only once the new text
// has been read back as the old policy with that change.
func editFile(path string, c change) error {
	if input.NotAFile(path) {
		return fmt.Errorf("cannot %s in %s: it is not a file", c.byHand, path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("cannot create %s: %w", path, err)
	}
	unlock, err := lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	raw, err := os.ReadFile(path)
	absent := errors.Is(err, fs.ErrNotExist)
	if absent {
		raw = c.start
	} else if err != nil {
		return err
	}
	edited, err := c.edited(path, raw)
	if err != nil || !absent && bytes.Equal(edited, raw) {
		return err
	}
	return files.Write(path, func(w io.Writer) error {
		_, err := w.Write(edited)
		return err
	})
}

func (c change) edited(path string, raw []byte) ([]byte, error) {
	if !utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0 {
		return nil, input.Errorf(path, 0, "only a UTF-8 file is edited: save it as UTF-8, or %s by hand", c.byHand)
	}
	file, err := input.FromBytes(path, raw)
	if err != nil {
		return nil, err
	}
	wasEmpty := startIfEmpty(file)
	want, doc, err := parse(file)
	if err != nil {
		return nil, err
	}
	before, _, _ := parse(file)
	cannot := input.Errorf(path, 0, "cannot edit it and keep its meaning and its comments: %s by hand", c.byHand)
	t, err := parseTree(file.Text, doc.IsJSON())
	if err != nil || c.apply(&want, t) != nil {
		return nil, cannot
	}
	if !wasEmpty && reflect.DeepEqual(before, want) {
		return raw, nil
	}
	text, err := t.text()
	if err != nil || !readsAs(text, want) {
		return nil, cannot
	}
	if bytes.Contains(raw, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if mark := []byte("\uFEFF"); bytes.HasPrefix(raw, mark) {
		text = append(mark, text...)
	}
	return text, nil
}

func startIfEmpty(file *input.File) (wasEmpty bool) {
	if _, err := file.Document(input.Options{}); !errors.Is(err, input.ErrEmpty) {
		return false
	}
	start := "apiVersion: %s\nkind: %s\n"
	if strings.EqualFold(filepath.Ext(file.Name), ".json") {
		start = "{\n  \"apiVersion\": %q,\n  \"kind\": %q\n}\n"
	}
	if len(file.Text) > 0 && !bytes.HasSuffix(file.Text, []byte("\n")) {
		start = "\n" + start
	}
	file.Text = fmt.Appendf(file.Text, start, model.APIVersion, kind)
	return true
}

func readsAs(text []byte, want File) bool {
	file, err := input.ReadFrom("", bytes.NewReader(text), maxBytes)
	if err != nil {
		return false
	}
	got, _, err := parse(file)
	return err == nil && reflect.DeepEqual(got, want)
}
