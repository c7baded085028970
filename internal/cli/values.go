package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// durationValue is a duration that also takes d and w.
type durationValue struct{ *model.Duration }

func (durationValue) Type() string            { return "duration" }
func (v durationValue) Set(text string) error { return v.UnmarshalText([]byte(text)) }

// oneValue is a flag that must not be lost without a word: to a shell variable
// that is unset, or to a second use of the flag.
type oneValue struct{ text *string }

func (oneValue) Type() string     { return "string" }
func (v oneValue) String() string { return *v.text }

func (v oneValue) Set(text string) error {
	switch {
	case text == "":
		return errors.New("it is empty: give it a value, or leave the flag out")
	case *v.text != "" && *v.text != text:
		return fmt.Errorf("it takes one value, and already has %q", *v.text)
	}
	*v.text = text
	return nil
}

// sizeValue is a number of bytes, as in 200Gi.
type sizeValue int64

func (*sizeValue) Type() string     { return "size" }
func (v *sizeValue) String() string { return strconv.FormatInt(int64(*v), 10) }

func (v *sizeValue) Set(text string) error {
	size, err := model.ParseSize(text)
	*v = sizeValue(size)
	return err
}

// globsValue collects patterns, from a repeated flag or between commas.
type globsValue struct{ globs *[]model.Glob }

func (globsValue) Type() string     { return "glob" }
func (v globsValue) String() string { return fmt.Sprint(*v.globs) }

func (v globsValue) Set(list string) error {
	for pattern := range strings.SplitSeq(list, ",") {
		var glob model.Glob
		if err := glob.UnmarshalText([]byte(strings.TrimSpace(pattern))); err != nil {
			return err
		}
		*v.globs = append(*v.globs, glob)
	}
	return nil
}

// scanValue is --scan; true for "workloads".
type scanValue struct{ workloadsOnly *bool }

func (scanValue) Type() string { return "kinds" }

func (v scanValue) String() string {
	if *v.workloadsOnly {
		return "workloads"
	}
	return "all"
}

func (v scanValue) Set(text string) error {
	if text != "all" && text != "workloads" {
		return fmt.Errorf("%q is neither all nor workloads", text)
	}
	*v.workloadsOnly = text == "workloads"
	return nil
}
