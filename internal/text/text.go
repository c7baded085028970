// Package text words things for people: sizes, ages, reasons, and text from
// outside made safe to show.
package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/prune-review/prune-review/internal/seq"
)

// Safe makes text from a cluster or a file fit for one line of a terminal. It
// turns line breaks and tabs into spaces, and removes the other C0 and C1
// controls and the marks that reorder text.
func Safe(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~':
			return r
		case r == '\n', r == '\t', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
}

// SafeLines is Safe for a message of several lines.
func SafeLines(s string) string {
	return strings.Join(seq.MapSlice(strings.Split(s, "\n"), Safe), "\n")
}

// Size returns "0 B", "212 MiB" or "412.6 GiB".
func Size(bytes int64) string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	size, unit := float64(bytes), 0
	for ; size >= 1023.5 || size <= -1023.5; unit++ {
		size /= 1024
	}
	decimals := 0
	if unit >= 3 {
		decimals = 1
	}
	return strconv.FormatFloat(size, 'f', decimals, 64) + " " + units[unit]
}

// Age returns a duration in its largest useful unit, as in "12m" or "16d".
func Age(d time.Duration) string {
	const day, year = 24 * time.Hour, 365 * 24 * time.Hour
	switch {
	case d == math.MaxInt64: // the time since no time at all
		return "?"
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, d/time.Second))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d < 2*year:
		return fmt.Sprintf("%dd", d/day)
	}
	return fmt.Sprintf("%dy", d/year)
}

// Time returns a moment to the minute, in UTC.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 MST") }

// Number returns n with commas between the thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns "1 image" or "1,930 images", for a noun whose plural adds an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Some lists the first few names, as in "a, b and 3 more".
func Some(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// FreedSize is Size for bytes that a run frees. Unless they were measured in the
// storage, they are only what the Images claim.
func FreedSize(bytes int64, measured bool) string {
	if measured || bytes == 0 {
		return Size(bytes)
	}
	return "about " + Size(bytes)
}
