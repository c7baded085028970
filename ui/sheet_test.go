package ui

import (
	"slices"
	"strings"
	"testing"
)

func TestAWordThatFitsOnALineIsNotCut(t *testing.T) {
	for word, want := range map[string][]string{
		"a/b:1":                     {"name = a/b:1"},
		"a/long/path:1":             {"name =", "a/long/path:1"},
		"a/path/for/no/line/at/all": {"name = a/path/for/n", "o/line/at/al", "l"},
	} {
		s := sheet{width: 20}
		s.hang(line{plain.of("name = ")}, plain, word)
		var got []string
		for _, l := range s.lines {
			var words strings.Builder
			for _, part := range l {
				words.WriteString(part.text)
			}
			got = append(got, strings.TrimSpace(words.String()))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
