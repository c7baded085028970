package patch

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxFuzz = 2
	// maxComparisons stops a search that a file of equal lines would make quadratic.
	maxComparisons = 50_000_000
)

// Apply returns the text with every hunk applied. Its last line ends with a newline.
func (f File) Apply(text string) (string, error) {
	t := target{lines: splitLines(text)}
	var out []string
	for i, h := range f.hunks {
		at, err := t.hunkStart(h, i == 0)
		if err != nil {
			return "", err
		}
		t.offset = at - h.start
		for _, line := range h.lines {
			if line[0] == '+' || line[0] == '-' {
				upTo := min(max(at, t.copied), len(t.lines))
				out, t.copied = append(out, t.lines[t.copied:upTo]...), upTo
			}
			switch line[0] {
			case '+':
				out = append(out, line[1:])
			case '-':
				t.copied = min(t.copied+1, len(t.lines))
				at++
			case ' ':
				at++
			}
		}
	}
	return strings.Join(append(append(out, t.lines[t.copied:]...), ""), "\n"), nil
}

// target is the file that is being patched.
type target struct {
	lines []string
	// copied counts the lines that earlier hunks have dealt with, and offset is how far off the last was.
	copied, offset int
	comparisons    int
}

// hunkStart returns the line at which the hunk's old side starts.
func (t *target) hunkStart(h hunk, first bool) (int, error) {
	leading, trailing := h.context()
	for fuzz := 0; fuzz <= min(maxFuzz, max(leading, trailing)); fuzz++ {
		if at, ok := t.locate(h, h.side('-'), fuzz); ok {
			return at, nil
		}
		// With more fuzz the hunk might fit again, and add its lines twice.
		if reversed := h.side('+'); first && len(reversed) > 0 {
			if _, ok := t.locate(h, reversed, fuzz); ok {
				return 0, fmt.Errorf("the hunk at line %d is applied already", h.line)
			}
		}
	}
	return 0, fmt.Errorf("the hunk at line %d does not apply", h.line)
}

func (t *target) locate(h hunk, want []string, fuzz int) (int, bool) {
	leading, trailing := h.context()
	// A side with less context than the other was cut off by that end of the file.
	skipFirst, skipLast := fuzz+leading-max(leading, trailing), fuzz+trailing-max(leading, trailing)
	atStart, atEnd := skipFirst < 0 && h.start == 0, skipLast < 0
	skipFirst, skipLast = max(skipFirst, 0), max(skipLast, 0)
	needed := want[skipFirst:max(skipFirst, len(want)-skipLast)]
	fits := func(at int) bool {
		from := at + skipFirst
		if at < 0 || at+leading < t.copied || from+len(needed) > len(t.lines) || atStart && at != 0 || atEnd && at+len(want) != len(t.lines) {
			return false
		}
		return slices.EqualFunc(t.lines[from:from+len(needed)], needed, func(a, b string) bool {
			t.comparisons++
			return a == b
		})
	}
	guess := min(max(h.start+t.offset, 0), len(t.lines))
	for distance := 0; distance <= len(t.lines) && t.comparisons < maxComparisons; distance++ {
		for _, at := range []int{guess + distance, guess - distance} {
			t.comparisons++
			if fits(at) {
				return at, true
			}
		}
	}
	return 0, false
}

// side returns the lines before the change for '-', and after it for '+'.
func (h hunk) side(mark byte) (lines []string) {
	for _, line := range h.lines {
		if line[0] == ' ' || line[0] == mark {
			lines = append(lines, line[1:])
		}
	}
	return lines
}

// context counts the unchanged lines before the first change and after the last.
func (h hunk) context() (leading, trailing int) {
	changed := false
	for _, line := range h.lines {
		switch {
		case line[0] == '+' || line[0] == '-':
			changed, trailing = true, 0
		case line[0] == ' ' && changed:
			trailing++
		case line[0] == ' ':
			leading++
		}
	}
	return leading, trailing
}
