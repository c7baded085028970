package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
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

// ceiling is --abort-over: a size, or a share of the revisions.
type ceiling struct {
	text    string
	bytes   int64
	percent float64
}

func (*ceiling) Type() string     { return "limit" }
func (c *ceiling) String() string { return c.text }

func (c *ceiling) Set(text string) (err error) {
	c.text = text
	number, isShare := strings.CutSuffix(text, "%")
	if !isShare {
		c.bytes, err = model.ParseSize(text)
		return err
	}
	if c.percent, err = strconv.ParseFloat(number, 64); err == nil && 0 <= c.percent && c.percent <= 100 {
		return nil
	}
	return fmt.Errorf("%q is not a share between 0%% and 100%%", text)
}

// refuse says why a plan is too large, or returns nil.
func (c *ceiling) refuse(plan model.Summary) error {
	const advice = "check the plan, then raise --abort-over or narrow it with --include"
	switch isShare := strings.HasSuffix(c.text, "%"); {
	case c.text == "":
	case isShare && float64(plan.DeleteRevisions)*100 > c.percent*float64(plan.Revisions):
		return fmt.Errorf("the plan removes %s of %s, which is over --abort-over=%s\n%s",
			text.Number(plan.DeleteRevisions), text.Count(plan.Revisions, "revision"), c.text, advice)
	case !isShare && plan.FreedBytes > c.bytes:
		return fmt.Errorf("the plan frees %s, which is over --abort-over=%s\n%s", text.Size(plan.FreedBytes), c.text, advice)
	}
	return nil
}
