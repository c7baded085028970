package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// addPin adds a pin to a policy file or a pins file, unless it has that pin already.
func addPin(path string, pin model.Pin) error {
	entry := pinEntry{Reason: strings.ToValidUTF8(pin.Reason, "\uFFFD"), Owner: pin.Owner}
	if err := entry.Ref.UnmarshalText([]byte(pin.Ref)); err != nil {
		return err
	}
	if !pin.Until.IsZero() {
		if err := entry.Until.UnmarshalText([]byte(pin.Until.Format(time.DateOnly))); err != nil {
			return err
		}
	}
	return editFile(path, adding(entry))
}

func adding(entry pinEntry) change {
	return change{byHand: "add the pin " + string(entry.Ref), apply: func(file *File, t tree) error {
		if slices.Contains(file.Pins, entry.pin()) {
			return nil
		}
		file.Pins = append(file.Pins, entry.pin())
		return t.add("pins", entry)
	}}
}

// removePin takes one pin out of a file, with its own comments.
func removePin(path string, pin model.Pin) error {
	return editFile(path, change{byHand: "remove the pin " + pin.Ref, apply: func(file *File, t tree) error {
		i := slices.IndexFunc(file.Pins, samePinAs(pin))
		if i < 0 {
			return nil
		}
		if file.Pins = slices.Delete(file.Pins, i, i+1); len(file.Pins) == 0 {
			file.Pins = nil
		}
		return t.remove("pins", i)
	}})
}

// samePinAs disregards the line, which any edit of the file can move.
func samePinAs(pin model.Pin) func(model.Pin) bool {
	return func(other model.Pin) bool {
		other.Source = pin.Source
		return other == pin
	}
}
