// Package flags defines and checks the flags that commands share, and turns
// them into the options of the packages that do the work.
package flags

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/model"
)

// durationValue is a duration that also takes d and w.
type durationValue struct{ *model.Duration }

func (durationValue) Type() string { return "duration" }

// String is empty for zero, which help then does not give as a default.
func (v durationValue) String() string {
	if *v.Duration == 0 {
		return ""
	}
	return v.Duration.String()
}

func (v durationValue) Set(text string) error { return v.UnmarshalText([]byte(text)) }

// OneValue adds a flag that refuses an empty value, and a second one.
func OneValue(set *pflag.FlagSet, value *string, name, usage string) {
	set.Var(oneValue{value}, name, usage)
}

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
func (v globsValue) String() string { return strings.Trim(fmt.Sprint(*v.globs), "[]") }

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

// ScanValue is --scan; true for "workloads".
type ScanValue struct{ WorkloadsOnly *bool }

func (ScanValue) Type() string { return "kinds" }

func (v ScanValue) String() string {
	if *v.WorkloadsOnly {
		return "workloads"
	}
	return "all"
}

func (v ScanValue) Set(text string) error {
	if text != "all" && text != "workloads" {
		return fmt.Errorf("%q is neither all nor workloads", text)
	}
	*v.WorkloadsOnly = text == "workloads"
	return nil
}

// timeoutValue is a duration that, as in kubectl, may be a number of seconds.
type timeoutValue struct{ *time.Duration }

func (timeoutValue) Type() string     { return "duration" }
func (v timeoutValue) String() string { return durationValue{(*model.Duration)(v.Duration)}.String() }

func (v timeoutValue) Set(text string) error {
	if _, err := strconv.ParseUint(text, 10, 32); err == nil {
		text += "s"
	}
	d, err := model.ParseDuration(text)
	*v.Duration = max(0, time.Duration(d))
	return err
}

// dateValue is a day, as in 2027-01-31.
type dateValue struct{ date *time.Time }

func (v dateValue) Set(text string) (err error) {
	if *v.date, err = time.Parse(time.DateOnly, text); err != nil {
		return fmt.Errorf("%q is not a date: write it as 2027-01-31", text)
	}
	return nil
}

func (v dateValue) String() string {
	if v.date.IsZero() {
		return ""
	}
	return v.date.Format(time.DateOnly)
}

func (dateValue) Type() string { return "date" }
