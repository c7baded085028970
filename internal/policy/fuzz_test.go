package policy

import (
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/input"
)

// FuzzAddPin checks that no layout makes the editor crash or write a file without the pin.
func FuzzAddPin(f *testing.F) {
	f.Add(fixture.Load(f, sample("policy.yaml")))
	f.Add(policyTop + "pins: [{ref: 'a/b:c'}] # x\n")
	f.Add(`{"apiVersion": "prune-review/v1", "kind": "Policy", "pins": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		raw, _ := adding(pinEntry{Ref: "a/b:new"}).edited("p", []byte(text))
		if raw == nil || string(raw) == text {
			return
		}
		file, err := input.FromBytes("p", raw)
		fixture.Must(t, err)
		after, _, err := parse(file)
		fixture.Must(t, err)
		fixture.Same(t, "a/b:new", after.Pins[len(after.Pins)-1].Ref)
	})
}
