package input

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// repeating gives its text for ever.
type repeating string

func (r repeating) Read(p []byte) (n int, err error) {
	for n < len(p) {
		n += copy(p[n:], r)
	}
	return n, nil
}

func TestInputPastALimitCostsLittle(t *testing.T) {
	const limit = 128 * MiB
	cases := map[string]struct {
		source io.Reader
		want   string
	}{
		"endless lines":  {repeating(strings.Repeat("shop/api:latest\n", 256)), "too large"},
		"endless zeros":  {repeating(strings.Repeat("\x00", 4096)), "zero byte"},
		"flow sequence":  {strings.NewReader("a: [" + strings.Repeat("1,", 3_000_000) + "1]"), "limit of 2000000 values"},
		"block sequence": {strings.NewReader("a:\n" + strings.Repeat("-\n", 3_000_000)), "limit of 2000000 values"},
	}
	for name, c := range cases {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		file, err := ReadFrom(name, c.source, limit)
		if err == nil {
			_, err = file.Document(Options{})
		}
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		if cost := int64(after.TotalAlloc - before.TotalAlloc); cost > limit {
			t.Errorf("%s: it allocated %d MiB", name, cost/MiB)
		}
	}
}

func TestALongPipeIsReadWhole(t *testing.T) {
	var lines strings.Builder
	for i := 0; lines.Len() <= 2*pieceBytes; i++ {
		fmt.Fprintf(&lines, "shop/api:%0100d\n", i)
	}
	for _, text := range []string{lines.String(), lines.String()[:pieceBytes]} {
		if file, err := ReadFrom("pipe", strings.NewReader(text), GiB); err != nil || string(file.Text) != text {
			t.Errorf("%d bytes came back changed: %v", len(text), err)
		}
	}
}
