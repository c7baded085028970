package policy

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// count is a number of things to keep.
type count int

func (c *count) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(strings.TrimSuffix(string(text), ".0"))
	switch {
	case err != nil:
		return fmt.Errorf("%q is not a whole number", text)
	case n < 0:
		return fmt.Errorf("%d is negative: write 0 or more", n)
	}
	*c = count(n)
	return nil
}

// span is an age.
type span model.Duration

func (s *span) UnmarshalText(text []byte) error {
	age, err := model.ParseDuration(string(text))
	if age < 0 {
		return fmt.Errorf("%s is negative: write 0 or more", age)
	}
	*s = span(age)
	return err
}

// date is a day, held as its midnight in UTC.
type date struct{ day time.Time }

// MarshalText implements encoding.TextMarshaler.
func (d date) MarshalText() ([]byte, error) { return d.day.AppendFormat(nil, time.DateOnly), nil }

// IsZero reports whether there is no date.
func (d date) IsZero() bool { return d.day.IsZero() }

// UnmarshalText also takes the time of day that converters between YAML and JSON add.
// Then the later of its own date and UTC's counts.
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
