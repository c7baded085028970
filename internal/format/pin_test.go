package format

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestAddPinKeepsTheLayout(t *testing.T) {
	const jsonTop = "{\n\t\"apiVersion\": \"prune-review/v1\",\n\t\"kind\": \"Policy\""
	const asJSON = `{"ref": "a/b:new", "reason": "why"}`
	// In each text, «» marks what is added, and ‹› what gives way.
	for name, text := range map[string]string{
		"no pins":          "# ours\n" + policyTop + "«pins:\n  - ref: a/b:new\n    reason: why\n»",
		"no last newline":  policyTop + "rules:\n- keepTags: 1 # one«\npins:\n- ref: a/b:new\n  reason: why\n»",
		"end marker":       "---\n" + policyTop + "«pins:\n  - ref: a/b:new\n    reason: why\n»...\n",
		"null":             policyTop + "pins: # none\n«  - ref: a/b:new\n    reason: why\n»keepTagRevisions: 1\n",
		"empty list":       policyTop + "pins:‹ []› # none\n«  - ref: a/b:new\n    reason: why\n»",
		"before a key":     policyTop + "pins:\n\n    # first\n    - ref: a/b:c\n      # until: 2020-01-01\n«    - ref: a/b:new\n      reason: why\n»\n# next\nkeepTagRevisions: 1\n",
		"after block text": policyTop + "pins:\n- ref: a/b:c\n  reason: |\n    one\n\n    # two\n«- ref: a/b:new\n  reason: why\n»",
		"flow list":        policyTop + "# pins: [x]\npins: [{ref: 'a/b:c', reason: 'a ] b'}«, " + asJSON + "»] # end\n",
		"only comments":    "# ours\n«" + policyTop + "pins:\n  - ref: a/b:new\n    reason: why\n»",
		"JSON, no pins":    jsonTop + "«,\n\t\"pins\": [" + asJSON + "]»\n}\n",
		"JSON, null":       jsonTop + ",\n\t\"pins\": ‹null›«[" + asJSON + "]»\n}\n",
		"JSON, some pins":  jsonTop + ",\n\t\"pins\": [\n\t\t{\"ref\": \"a/b:c\"}«,» // ]\n«\t\t" + asJSON + "\n»\t]\n}\n",
		"JSON on one line": `{"pins":[«` + asJSON + `»],"apiVersion":"prune-review/v1","kind":"Policy"}`,
	} {
		before, after := without(text, "«", "»", "‹", "›"), without(text, "‹", "›", "«", "»")
		for encoding, encode := range map[string]func(string) string{"plain": strings.Clone, "PowerShell": powerShell} {
			t.Run(name+", "+encoding, func(t *testing.T) {
				path := save(t, "p.yaml", encode(before))
				for range 2 {
					must(t, AddPin(path, model.Pin{Ref: "a/b:new", Reason: "why"}))
					same(t, encode(after), load(t, path))
				}
			})
		}
	}
}

// without drops the text between one pair of marks, and the other pair of marks.
func without(text, from, to, open, shut string) string {
	if before, rest, found := strings.Cut(text, from); found {
		_, after, _ := strings.Cut(rest, to)
		return without(before+after, from, to, open, shut)
	}
	return strings.NewReplacer(open, "", shut, "").Replace(text)
}

func TestAddPinCreatesTheFile(t *testing.T) {
	want := []model.Pin{{Ref: "a/b:*", Reason: hostile, Until: taken.Truncate(day)}, {Ref: digest("x").String()}, {Ref: "a/b:1", Reason: "no"}}
	for _, name := range []string{"pins.yaml", "pins.json"} {
		path := filepath.Join(t.TempDir(), "new", name)
		for _, pin := range want {
			must(t, AddPin(path, pin))
		}
		got, err := ReadPins(path)
		must(t, err)
		same(t, want, got)
		same(t, name == "pins.json", strings.HasPrefix(load(t, path), "{"))
	}
}

func TestAddPinChangesNothingWhenItFails(t *testing.T) {
	for name, c := range map[string]struct{ text, ref, want string }{
		"bad ref":      {policyTop, "a/b", "names no revision"},
		"bad policy":   {policyTop + "pin: []\n", "a/b:c", "unknown key"},
		"aliased list": {policyTop + "rules: &none []\npins: *none\n", "a/b:c", "by hand"},
		"odd breaks":   {"#\u2028\u2028\n" + policyTop + "pins:\n", "a/b:c", "by hand"},
		"old encoding": {policyTop + "# caf\xe9\n", "a/b:c", "save it as UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, "p.yaml", c.text)
			fails(t, AddPin(path, model.Pin{Ref: c.ref, Reason: "監査"}), c.want)
			same(t, c.text, load(t, path))
		})
	}
}
