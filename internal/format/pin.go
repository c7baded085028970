package format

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

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// AddPin adds a pin to a policy file or a pins file, which it creates if need
// be. It inserts text and changes no other, and replaces the file only once the
// new text has been read back as the old policy with that pin.
func AddPin(path string, pin model.Pin) error {
	entry := pinEntry{Ref: pinRef(pin.Ref), Reason: strings.ToValidUTF8(pin.Reason, "\uFFFD")}
	if err := entry.Ref.Check(); err != nil {
		return err
	}
	if !pin.Until.IsZero() {
		if err := entry.Until.UnmarshalText([]byte(pin.Until.Format(time.DateOnly))); err != nil {
			return err
		}
	}
	file, err := readOrStart(path)
	if err != nil {
		return err
	}
	raw, err := withPin(file, entry)
	if err != nil || raw == nil {
		return err
	}
	return WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(raw)
		return err
	})
}

// readOrStart reads a policy, and gives a header to one that is absent or empty.
func readOrStart(path string) (*input.File, error) {
	if input.NotAFile(path) {
		return nil, fmt.Errorf("cannot add a pin to %s: it is not a file", path)
	}
	file, err := input.Read(path, maxPolicyBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, fmt.Errorf("cannot create %s: %w", path, err)
		}
		file, err = input.FromBytes(path, nil)
	}
	if err != nil {
		return nil, err
	}
	if _, err := file.Document(input.Options{}); errors.Is(err, input.ErrEmpty) {
		start := "apiVersion: %s\nkind: %s\n"
		if strings.EqualFold(filepath.Ext(path), ".json") {
			start = "{\n  \"apiVersion\": %q,\n  \"kind\": %q\n}\n"
		}
		file.Text = fmt.Appendf(endLine(file.Text), start, model.APIVersion, kindPolicy)
	}
	return file, nil
}

// withPin returns the file's new bytes, or nil if it has that pin already.
func withPin(file *input.File, entry pinEntry) ([]byte, error) {
	want, doc, err := parsePolicy(file)
	pin := model.Pin{Ref: string(entry.Ref), Reason: entry.Reason, Until: entry.Until.day}
	if err != nil || slices.Contains(want.Pins, pin) {
		return nil, err
	}
	want.Pins = append(want.Pins, pin)
	data, err := marshal(entry)
	if err != nil {
		return nil, err
	}
	for _, text := range insertions(file.Text, doc.Node(), data) {
		raw, err := file.Encode(text)
		if err != nil {
			return nil, err
		}
		if readsAs(raw, want) {
			return raw, nil
		}
	}
	return nil, input.Errorf(file.Name, 0, "cannot add a pin and keep the layout: add this under pins by hand: %s", data)
}

func readsAs(raw []byte, want PolicyFile) bool {
	file, err := input.ReadFrom("", bytes.NewReader(raw), maxPolicyBytes)
	if err != nil {
		return false
	}
	got, _, err := parsePolicy(file)
	return err == nil && reflect.DeepEqual(got, want)
}

// endLine ends text with a line break, unless it is empty.
func endLine(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return append(slices.Clip(text), '\n')
}
