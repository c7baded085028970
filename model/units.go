package model

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a time.Duration that is also written in days and weeks.
type Duration time.Duration

const day = 24 * time.Hour

var (
	longUnits = regexp.MustCompile(`([0-9]*\.?[0-9]+)([dw])`)
	sizeText  = regexp.MustCompile(`(?i)^([0-9]*\.?[0-9]+) ?(?:([kmgtp])(i?))?b?$`)
)

// ParseDuration reads a Go duration that may also use d and w, as in 15d12h.
func ParseDuration(text string) (Duration, error) {
	inHours := longUnits.ReplaceAllStringFunc(text, func(part string) string {
		hours, _ := strconv.ParseFloat(part[:len(part)-1], 64)
		if strings.HasSuffix(part, "w") {
			hours *= 7
		}
		return strconv.FormatFloat(hours*24, 'f', -1, 64) + "h"
	})
	d, err := time.ParseDuration(inHours)
	if err != nil {
		return 0, fmt.Errorf("%q is not a duration: write it like 90m, 12h, 15d12h or 2w", text)
	}
	return Duration(d), nil
}

// String returns the exact duration with no zero parts, as in 1h or 15d12h.
func (d Duration) String() string {
	rest := time.Duration(d)
	if rest <= 0 {
		return rest.String()
	}
	var text strings.Builder
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if rest >= unit.size {
			fmt.Fprintf(&text, "%d%s", rest/unit.size, unit.name)
			rest %= unit.size
		}
	}
	if rest > 0 {
		text.WriteString(rest.String())
	}
	return text.String()
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}

// ParseSize reads a number of bytes. Mi and MiB are powers of 1024; M and MB
// are powers of 1000.
func ParseSize(text string) (int64, error) {
	if parts := sizeText.FindStringSubmatch(text); parts != nil {
		size, _ := strconv.ParseFloat(parts[1], 64)
		base := 1000.0
		if parts[3] != "" {
			base = 1024
		}
		if parts[2] != "" {
			size *= math.Pow(base, float64(1+strings.Index("kmgtp", strings.ToLower(parts[2]))))
		}
		if size < math.MaxInt64 {
			return int64(size), nil
		}
	}
	return 0, fmt.Errorf("%q is not a size: write it like 500Mi, 1.5TiB or 200GB", text)
}
