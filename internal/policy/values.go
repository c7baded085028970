package policy

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// A pattern that can match nothing is refused, since the rule or the pin that
// has it would keep nothing, and nobody would notice.
var (
	streamPatternForm = regexp.MustCompile(`^[a-z0-9*?\[\]^\\-]+(/[a-z0-9._*?\[\]^\\-]+)?$`)
	tagPatternForm    = regexp.MustCompile(`^([\w.*?\\-]|\[[\w.^\\-]+\])+$`)
	resourceForm      = regexp.MustCompile(`^[A-Za-z0-9*][A-Za-z0-9.-]*$`)
)

// count is a number of things to keep.
type count int

// Check implements input.Checker.
func (c count) Check() error {
	if c < 0 {
		return fmt.Errorf("%d is negative: write 0 or more", c)
	}
	return nil
}

// span is an age.
type span model.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *span) UnmarshalText(text []byte) error { return (*model.Duration)(s).UnmarshalText(text) }

// Check implements input.Checker.
func (s span) Check() error {
	if s < 0 {
		return fmt.Errorf("%s is negative: write 0 or more", model.Duration(s))
	}
	return nil
}

// patterns is a list that matches everything when it is left out.
type patterns[Pattern ~string] []Pattern

// Check implements input.Checker. It runs only for a key that is there.
func (p patterns[Pattern]) Check() error {
	if len(p) == 0 {
		return errors.New("the list is empty: name a pattern, or remove the key to match everything")
	}
	return nil
}

func (p patterns[Pattern]) globs() (globs []model.Glob) {
	for _, pattern := range p {
		globs = append(globs, model.Glob(pattern))
	}
	return globs
}

type streamPattern string

// Check implements input.Checker.
func (p streamPattern) Check() error {
	return checkPattern(string(p), streamPatternForm, "stream: write namespace/stream or namespace, in lower case")
}

type tagPattern string

// Check implements input.Checker.
func (p tagPattern) Check() error {
	return checkPattern(string(p), tagPatternForm, "tag: write one tag's name")
}

func checkPattern(pattern string, form *regexp.Regexp, advice string) error {
	err := new(model.Glob).UnmarshalText([]byte(pattern))
	if err == nil && !form.MatchString(pattern) {
		return fmt.Errorf("%q can match no %s, with *, ? and [a-z] as wildcards", pattern, advice)
	}
	return err
}

// resourceName is a kind as --skip-kind takes it.
type resourceName string

// Check implements input.Checker.
func (r resourceName) Check() error {
	if !resourceForm.MatchString(string(r)) {
		return fmt.Errorf("%q is not a kind: write resource.group, as in tasks.tekton.dev", r)
	}
	return nil
}

type pinRef string

// Check implements input.Checker.
func (r pinRef) Check() error {
	target, err := model.Pin{Ref: string(r)}.Target()
	return cmp.Or(err, tagPattern(cmp.Or(target.Tag, "*")).Check())
}

// date is a day, held as its midnight in UTC.
type date struct{ day time.Time }

// MarshalText implements encoding.TextMarshaler.
func (d date) MarshalText() ([]byte, error) { return d.day.AppendFormat(nil, time.DateOnly), nil }

// IsZero reports whether there is no date.
func (d date) IsZero() bool { return d.day.IsZero() }

// UnmarshalText implements encoding.TextUnmarshaler. Converters between YAML and
// JSON add a time of day; then the later of its own date and UTC's counts.
func (d *date) UnmarshalText(text []byte) error {
	written := strings.Replace(string(text), " ", "T", 1)
	day, clock, _ := strings.Cut(written, "T")
	var err error
	if d.day, err = time.Parse(time.DateOnly, day); err == nil && clock != "" {
		var moment time.Time
		if moment, err = time.Parse(time.RFC3339, written); moment.Sub(d.day) >= 24*time.Hour {
			d.day = d.day.AddDate(0, 0, 1)
		}
	}
	if err != nil {
		return fmt.Errorf("%q is not a date: write it as year-month-day, like 2027-06-30", text)
	}
	return nil
}
