package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

var newPin = model.Pin{Ref: "a/b:new", Reason: "why"}

func TestAddPinKeepsThePolicyAndItsComments(t *testing.T) {
	const jsonTop = "{\n\t\"apiVersion\": \"prune-review/v1\",\n\t\"kind\": \"Policy\""
	comment := regexp.MustCompile(`(#|//) .*`)
	for name, text := range map[string]string{
		"the sample":       fixture.Load(t, sample("policy.yaml")),
		"no pins":          "# ours\n" + policyTop + "# last\n",
		"no last newline":  policyTop + "rules:\n- keepTags: 1 # one",
		"markers":          "# ours\n---\n" + policyTop + "...\n",
		"null":             policyTop + "pins: # none\nkeepTagRevisions: 1\n",
		"empty list":       policyTop + "pins: [] # none\n",
		"before a key":     policyTop + "pins:\n\n    # first\n    - ref: a/b:c\n      # until: 2020-01-01\n\n# next\nkeepTagRevisions: 1\n",
		"after block text": policyTop + "pins:\n- ref: a/b:c\n  reason: |\n    one\n\n    # two\n",
		"flow list":        policyTop + "# pins: [x]\npins: [{ref: 'a/b:c', reason: 'a ] b'}] # end\n",
		"names as written": policyTop + "rules: [{tags: [1.10, on, 010]}]\n",
		"anchors":          policyTop + "rules:\n- &ci {streams: [ci], keepTags: 1}\n- <<: *ci # too\n  streams: [qa]\n",
		"aliased list":     policyTop + "rules: &none []\npins: *none\n",
		"JSON, no pins":    jsonTop + "\n}\n",
		"JSON, null":       jsonTop + ",\n\t\"pins\": null\n}\n",
		"JSON, some pins":  jsonTop + ",\n\t\"pins\": [\n\t\t{\"ref\": \"a/b:c\"} // ]\n\t]\n}\n",
		"JSON on one line": `{"pins":[],"apiVersion":"prune-review/v1","kind":"Policy"}`,
	} {
		t.Run(name, func(t *testing.T) {
			path := fixture.Save(t, "p.yaml", text)
			want, err := ReadFor(path, false)
			fixture.Must(t, err)
			want.Pins = append(want.Pins, newPin)
			for range 2 {
				fixture.Must(t, addPin(path, newPin))
				got, err := ReadFor(path, false)
				fixture.Must(t, err)
				fixture.Same(t, want, got, whateverTheLine)
			}
			after := fixture.Load(t, path)
			fixture.Same(t, comment.FindAllString(text, -1), comment.FindAllString(after, -1))
			fixture.Same(t, text[0] == '{', after[0] == '{')
		})
	}
}

func TestAddPinKeepsTheMarkAndTheLineEndings(t *testing.T) {
	notepad := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	path := fixture.Save(t, "p.yaml", notepad("# only a comment"+"\n"))
	fixture.Must(t, addPin(path, newPin))
	fixture.Same(t, notepad("# only a comment\n"+policyTop+"pins:\n  - ref: a/b:new\n    reason: why\n"), fixture.Load(t, path))
}

func TestAddPinCreatesTheFile(t *testing.T) {
	const hostile = "=1+1;@x <script>&amp; | `a` [b](http://c) \"d\": #e\n\x1b]0;t\x07\u009b\u202e\u2028"
	want := []model.Pin{
		{Ref: "a/b:*", Reason: hostile, Until: time.Date(2027, 6, 30, 0, 0, 0, 0, time.UTC)},
		{Ref: model.DigestOf(nil).String()}, {Ref: "a/b:1", Reason: "no"}, {Ref: "1234e5", Reason: "null"},
	}
	for _, name := range []string{"pins.yaml", "pins.json"} {
		path := filepath.Join(t.TempDir(), "new", name)
		for _, pin := range want {
			fixture.Must(t, addPin(path, pin))
		}
		got, err := ReadPinsFor(path, false)
		fixture.Must(t, err)
		fixture.Same(t, want, got, whateverTheLine)
		fixture.Same(t, name == "pins.json", strings.HasPrefix(fixture.Load(t, path), "{"))
	}
}

func TestAddPinChangesNothingWhenItFails(t *testing.T) {
	for name, c := range map[string]struct{ text, ref, want string }{
		"bad ref":           {policyTop, "a/b", "names no revision"},
		"bad policy":        {policyTop + "pin: []\n", "a/b:c", "pin: unknown key"},
		"a comment to lose": {policyTop + "...\n---\n# after the end\n", "a/b:c", "by hand"},
		"Windows-1252":      {policyTop + "# caf\xe9\n", "a/b:c", "save it as UTF-8"},
		"UTF-16":            {"\xff\xfe" + strings.Join(strings.Split(policyTop, ""), "\x00") + "\x00", "a/b:c", "save it as UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			path := fixture.Save(t, "p.yaml", c.text)
			fixture.Fails(t, addPin(path, model.Pin{Ref: c.ref}), c.want)
			fixture.Same(t, c.text, fixture.Load(t, path))
		})
	}
}

func TestEveryoneWhoPinsAtOnceGetsTheirPin(t *testing.T) {
	const people = 12
	path := fixture.Save(t, "p.yaml", policyTop)
	var all sync.WaitGroup
	for i := range people {
		all.Go(func() {
			if err := addPin(path, model.Pin{Ref: fmt.Sprint("a/b:", i)}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	pins, err := ReadPinsFor(path, false)
	fixture.Must(t, err)
	fixture.Same(t, people, len(pins))
	files, err := os.ReadDir(filepath.Dir(path))
	fixture.Must(t, err)
	fixture.Same(t, 1, len(files))
}
