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
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// AddPin adds a pin to a policy file or a pins file, which it creates if need
// be. It replaces the file only once the new text has been read back as the old
// policy with that pin.
func AddPin(path string, pin model.Pin) error {
	entry := pinEntry{Reason: strings.ToValidUTF8(pin.Reason, "\uFFFD")}
	if err := entry.Ref.UnmarshalText([]byte(pin.Ref)); err != nil {
		return err
	}
	if !pin.Until.IsZero() {
		if err := entry.Until.UnmarshalText([]byte(pin.Until.Format(time.DateOnly))); err != nil {
			return err
		}
	}
	if input.NotAFile(path) {
		return fmt.Errorf("cannot add a pin to %s: it is not a file", path)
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
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	edited, err := withPin(path, raw, entry)
	if err != nil || edited == nil {
		return err
	}
	return files.Write(path, func(w io.Writer) error {
		_, err := w.Write(edited)
		return err
	})
}

// withPin returns a file's new bytes, or nil if it has that pin already.
func withPin(path string, raw []byte, entry pinEntry) ([]byte, error) {
	if !utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0 {
		return nil, input.Errorf(path, 0, "only a UTF-8 file is edited: save it as UTF-8, or add the pin %s by hand", entry.Ref)
	}
	file, err := input.FromBytes(path, raw)
	if err != nil {
		return nil, err
	}
	startIfEmpty(file)
	want, doc, err := parse(file)
	if err != nil || slices.Contains(want.Pins, entry.pin()) {
		return nil, err
	}
	want.Pins = append(want.Pins, entry.pin())
	add := appendToYAML
	if doc.IsJSON() {
		add = appendToJSON
	}
	text, err := add(file.Text, "pins", entry)
	if err != nil || !readsAs(text, want) {
		return nil, input.Errorf(path, 0, "cannot edit it and keep its meaning and its comments: add the pin %s by hand", entry.Ref)
	}
	if bytes.Contains(raw, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if mark := []byte("\uFEFF"); bytes.HasPrefix(raw, mark) {
		text = append(mark, text...)
	}
	return text, nil
}

func startIfEmpty(file *input.File) {
	if _, err := file.Document(input.Options{}); !errors.Is(err, input.ErrEmpty) {
		return
	}
	start := "apiVersion: %s\nkind: %s\n"
	if strings.EqualFold(filepath.Ext(file.Name), ".json") {
		start = "{\n  \"apiVersion\": %q,\n  \"kind\": %q\n}\n"
	}
	if len(file.Text) > 0 && !bytes.HasSuffix(file.Text, []byte("\n")) {
		start = "\n" + start
	}
	file.Text = fmt.Appendf(file.Text, start, model.APIVersion, kind)
}

func readsAs(text []byte, want File) bool {
	file, err := input.ReadFrom("", bytes.NewReader(text), maxBytes)
	if err != nil {
		return false
	}
	got, _, err := parse(file)
	return err == nil && reflect.DeepEqual(got, want)
}
