package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestMedian(t *testing.T) {
	for name, test := range map[string]struct {
		samples []sample
		want    sample
	}{
		"each figure by itself": {[]sample{{9, 1, 5, "x"}, {1, 2, 6, "x"}, {3, 8, 4, "x"}}, sample{3, 2, 5, "x"}},
		"an even number":        {[]sample{{1, 2, 3, "x"}, {3, 4, 5, "x"}}, sample{2, 3, 4, "x"}},
	} {
		if got := median(test.samples); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestTailKeepsOnlyTheEnd(t *testing.T) {
	var out tail
	for _, piece := range []string{strings.Repeat("a", 5000), strings.Repeat("b", 2000), "Summ", "ary"} {
		_, _ = fmt.Fprint(&out, piece)
	}
	if want := strings.Repeat("a", 41) + strings.Repeat("b", 2000) + "Summary"; string(out) != want {
		t.Errorf("got %q", out)
	}
}

func TestRatiosLeaveOutWhatWasNotMeasured(t *testing.T) {
	got := strings.Fields(ratios("ratio", sample{wall: 1, cpu: 1}, sample{wall: 2, cpu: 4}))
	if want := "ratio 0.500 0.250"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
