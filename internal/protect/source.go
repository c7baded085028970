// Package protect makes oc adm prune images keep what a review keeps, by naming
// it in holds: ReplicaSets with no replicas, in the state namespace.
//
// A hold records the inputs that its need came from. A run that has read them all
// knows the need at first hand, so it disregards the hold and may rewrite it. For
// any other run, the hold is a workload.
package protect

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
)

// InputType is a word of the stored format.
type InputType string

// The types of input.
const (
	Kind     InputType = "kind"     // Name is resource.group
	File     InputType = "file"     // Name is the absolute path of a file or a folder
	Pipe     InputType = "pipe"     // it can never be read again
	Flags    InputType = "flags"    // Name is the settings that override the policy file
	Defaults InputType = "defaults" // the policy with no file and no flag
	TeamPins InputType = "teamPins"
	Helm     InputType = "helm"
)

// Input is one thing that a run reads.
type Input struct {
	Type InputType `json:"type"`
	Name string    `json:"name,omitempty"`
	// Server is set for a kind of another cluster. A context's name would mean
	// something else in another kubeconfig.
	Server string `json:"server,omitempty"`
	// User is who gave a file or a flag: another's file of that name is another file.
	User string `json:"user,omitempty"`
	// Host is set for a file that belongs to one machine.
	Host string `json:"host,omitempty"`
}

func (i Input) String() string {
	words := i.Name
	switch i.Type {
	case Flags:
		words = "the flags " + i.Name
	case Defaults:
		words = "the default policy"
	case TeamPins:
		words = "the teams' pins"
	case Helm:
		words = "Helm's releases"
	default:
	}
	if place := i.Server + i.Host; place != "" {
		words += " on " + place
	}
	if i.User != "" {
		words += " (given by " + i.User + ")"
	}
	return words
}

// source is where a need came from: first the input that names the image, and then
// those without which that would not have been found.
type source []Input

func (s source) String() string { return s[0].String() }

// describe lists every input.
func (s source) describe() string { return strings.Join(seq.MapSlice(s, Input.String), ", ") }

func (s source) encode() string {
	encoded, _ := json.Marshal(s) // it holds only strings
	return string(encoded)
}

func decodeSource(encoded string) (s source, ok bool) {
	err := json.Unmarshal([]byte(encoded), &s)
	return s, err == nil && len(s) > 0
}

// with adds the inputs that the source lacks.
func (s source) with(more ...Input) source { return seq.Distinct(slices.Concat(s, more)) }
