package format

import (
	"testing"

	"github.com/prune-review/prune-review/internal/input"
)

// FuzzAddPin checks that no layout makes the insertion crash or shorten the file.
func FuzzAddPin(f *testing.F) {
	f.Add(load(f, sample("policy.yaml")))
	f.Add(policyTop + "pins: [{ref: 'a/b:c'}] # x\n")
	f.Add(`{"apiVersion": "prune-review/v1", "kind": "Policy", "pins": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := input.FromBytes("p", []byte(text))
		if err != nil {
			return
		}
		raw, _ := withPin(file, pinEntry{Ref: "a/b:new"})
		if raw == nil {
			return
		}
		after, err := input.FromBytes("p", raw)
		must(t, err)
		if len(after.Text) <= len(file.Text) {
			t.Errorf("%q became %q", file.Text, after.Text)
		}
	})
}
