package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAWordThatFitsOnALineIsNotCut(t *testing.T) {
	for word, want := range map[string][]string{
		"a/b:1":                     {"name = a/b:1"},
		"a/long/path:1":             {"name =", "a/long/path:1"},
		"a/path/for/no/line/at/all": {"name = a/path/for/n", "o/line/at/al", "l"},
	} {
		s := Block{Width: 20}
		s.Hanging(Line{Plain.Of("name = ")}, Plain, word)
		var got []string
		for _, l := range s.Lines {
			var words strings.Builder
			for _, part := range l {
				words.WriteString(part.Text)
			}
			got = append(got, strings.TrimSpace(words.String()))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrapLosesNothingAndKeepsFlagsWhole(t *testing.T) {
	for name, c := range map[string]struct {
		message string
		want    []string
	}{
		"at spaces":    {"pass --skip-kind now", []string{"pass", "--skip-kind", "now"}},
		"a long word":  {"at 0123456789abcdef x", []string{"at", "0123456789ab", "cdef x"}},
		"wide letters": {"日本語日本語日本", []string{"日本語日本語", "日本"}},
		"lines":        {"a\n\nb", []string{"a", "", "b"}},
	} {
		if got := wrap(c.message, 12); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLongCommandIsContinuedForAShell(t *testing.T) {
	s := Block{Width: 40}
	s.Command("prune-review restore --confirm 'my old runs/a.jsonl' --context=prod")
	var got []string
	for _, l := range s.Lines {
		got = append(got, strings.TrimSpace(l[len(l)-1].Text))
	}
	want := []string{`prune-review restore --confirm \`, `'my old runs/a.jsonl' \`, `--context=prod`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
