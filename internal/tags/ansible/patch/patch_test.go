package patch

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const header = "--- a/f\n+++ b/f\n"

// lines turns "a b" into two lines, and "_" into a space.
func lines(words string) string {
	return strings.NewReplacer(" ", "\n", "_", " ").Replace(words) + "\n"
}

func TestApply(t *testing.T) {
	change := "@@ -2,7 +2,7 @@\n" + lines("_b _c _d -e +E _f _g _h")
	tests := []struct{ name, file, hunks, want, wantErr string }{
		{name: "in place", file: "a b c d e f g h i", hunks: change, want: "a b c d E f g h i"},
		{name: "further down", file: "x y a b c d e f g h", hunks: change, want: "x y a b c d E f g h"},
		{name: "further up", file: "b c d e f g h", hunks: change, want: "b c d E f g h"},
		{name: "fuzz of two", file: "a B C d e f G H", hunks: change, want: "a B C d E f G H"},
		{name: "too much fuzz", file: "a b c D e f g h", hunks: change, wantErr: "line 3 does not apply"},
		{name: "twice", file: "a b c d E f g h", hunks: change, wantErr: "applied already"},
		{name: "an addition twice", file: "a b c N", hunks: "@@ -1,3 +1,4 @@\n" + lines("_a _b _c +N"), wantErr: "applied already"},
		{name: "the end of the file", file: "a b a b", hunks: "@@ -1,2 +1,3 @@\n" + lines("_a _b +c"), want: "a b a b c"},
		{name: "no context", file: "a b", hunks: "@@ -1,0 +2 @@\n+x\n@@ -2 +2,0 @@\n-b\n", want: "a x"},
		{name: "no final newline", file: "a", hunks: "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n", want: "b"},
		{name: "a stripped empty line", file: "a  b", hunks: "@@ -1,3 +1,3 @@\n-a\n+A\n\n b\n", want: "A  b"},
		{name: "lines that look like headers", file: "--_a", hunks: "@@ -1 +1 @@\n--- a\n+++ b\n", want: "++_b"},
		{name: "cut short", file: "a", hunks: "@@ -1,2 +1,2 @@\n-a\n", wantErr: "line 3: the hunk is cut short"},
		{name: "miscounted", file: "a", hunks: "@@ -1 +1 @@\n-a\n-b\n", wantErr: "header counts"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files, err := Parse(header + test.hunks)
			var got string
			if err == nil {
				got, err = files[0].Apply(lines(test.file))
			}
			if test.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), test.wantErr) {
					t.Fatalf("got %q, %v; want the error %q", got, err, test.wantErr)
				}
			} else if err != nil || got != lines(test.want) {
				t.Fatalf("got %q, %v; want %q", got, err, lines(test.want))
			}
		})
	}
}

const mail = `Subject: [PATCH] Move things
---
 x | 1 +
diff --git a/old b/new
rename from old
rename to new
diff --git a/created b/created
--- /dev/null
+++ b/roles/created	2026-01-01
@@ -0,0 +1 @@
+a
diff --git a/from b/to
rename from from
rename to to
--- a/from
+++ b/to
@@ -1 +1 @@
-a
+b
--- "a/caf\303\251"
+++ /dev/null
@@ -1 +0,0 @@
-a
` + "-- \n2.39\n"

func TestParseNamesTheFiles(t *testing.T) {
	got, err := Parse(strings.ReplaceAll(mail, "\n", "\r\n"))
	want := []File{{Old: "old", New: "new", Renamed: true}, {New: "roles/created"}, {Old: "from", New: "to", Renamed: true}, {Old: "café"}}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(File{})); diff != "" || err != nil {
		t.Errorf("error %v, diff:\n%s", err, diff)
	}
	if _, err := Parse("*** a/f\n--- b/f\n***************\n"); err == nil {
		t.Error("a context diff was taken for a patch that changes nothing")
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(mail, "a\n")
	f.Add(header+"@@ -2,3 +2,3 @@\n a\n-b\n+c\n d\n@@ -9,0 +9 @@\n+e\n", "a\nb\nd\n")
	f.Fuzz(func(t *testing.T, diff, text string) {
		files, _ := Parse(diff)
		for _, file := range files {
			want := len(splitLines(text))
			for _, h := range file.hunks {
				want += len(h.side('+')) - len(h.side('-'))
			}
			if got, err := file.Apply(text); err == nil && strings.Count(got, "\n") != want {
				t.Fatalf("got %q, want %d lines", got, want)
			}
		}
	})
}
