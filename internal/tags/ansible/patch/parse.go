// Package patch applies unified diffs in memory, as `patch -p1` does: with
// offsets and a fuzz of two lines, which `git apply` and the Go libraries lack.
package patch

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// File is the change to one file. Old is empty for a new file, New for a deleted one.
type File struct {
	Old, New string
	// Renamed is set by git's headers. Without them, differing names mean one file, as in `diff x.orig x`.
	Renamed bool
	hunks   []hunk
}

type hunk struct {
	line  int // in the patch
	start int // in the old file, from 0
	// lines start with ' ', '-' or '+'.
	lines []string
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@`)

// Parse reads a patch, and skips the prose around its diffs.
func Parse(text string) ([]File, error) {
	var files []File
	lines := splitLines(text)
	// described is set between git's own header and its --- line, which a pure rename lacks.
	described, seen := false, false
	for i := 0; i < len(lines); i++ {
		line, next := lines[i], lines[min(i+1, len(lines)-1)]
		switch {
		case strings.HasPrefix(line, "diff --git "):
			described, seen = false, true
		case strings.HasPrefix(line, "rename from ") && strings.HasPrefix(next, "rename to "):
			files = append(files, File{Old: unquote(line[len("rename from "):]), New: unquote(next[len("rename to "):]), Renamed: true})
			described = true
		case strings.HasPrefix(line, "--- ") && strings.HasPrefix(next, "+++ "):
			if !described {
				files = append(files, File{Old: fileName(line), New: fileName(next)})
			}
			described = false
		case strings.HasPrefix(line, "@@ -"):
			if len(files) == 0 {
				return nil, fmt.Errorf("line %d: a hunk comes before any --- and +++ lines", i+1)
			}
			h, err := parseHunk(lines, i)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			last := &files[len(files)-1]
			last.hunks, i = append(last.hunks, h), i+len(h.lines)
		}
	}
	if len(files) == 0 && !seen {
		return nil, errors.New("it holds no unified diff")
	}
	return files, nil
}

func parseHunk(lines []string, at int) (hunk, error) {
	header := hunkHeader.FindStringSubmatch(lines[at])
	if header == nil {
		return hunk{}, errors.New("the hunk's header is malformed")
	}
	before, after := count(header[2]), count(header[3])
	h := hunk{line: at + 1, start: count(header[1])}
	if before > 0 {
		h.start = max(0, h.start-1)
	}
	for _, line := range lines[at+1:] {
		if before == 0 && after == 0 {
			break
		}
		if line == "" { // an editor stripped the space of an empty line
			line = " "
		}
		if line[0] == ' ' || line[0] == '-' {
			before--
		}
		if line[0] == ' ' || line[0] == '+' {
			after--
		}
		if before < 0 || after < 0 || !strings.Contains(` +-\`, line[:1]) {
			return hunk{}, errors.New("the hunk does not have the lines that its header counts")
		}
		h.lines = append(h.lines, line)
	}
	if before > 0 || after > 0 {
		return hunk{}, errors.New("the hunk is cut short")
	}
	return h, nil
}

func count(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 1 // a header leaves out a count of one
	}
	return n
}

// fileName reads a --- or +++ line, and drops the first segment of its path.
func fileName(line string) string {
	name, _, _ := strings.Cut(line[len("--- "):], "\t")
	if name = unquote(strings.TrimSpace(name)); name == "/dev/null" {
		return ""
	}
	_, name, _ = strings.Cut(name, "/")
	return name
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil {
		return plain
	}
	return name
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}
