// Package journal writes, reads and lists the records of runs. A run writes each
// step down before it sends the request, so that the next one can recover it.
package journal

import (
	"time"

	"github.com/prune-review/prune-review/model"
)

const journalKind = "Journal"

// Step says what a line of a journal is.
type Step string

// The steps that a run writes itself. Open and Finish write its start and end.
const (
	stepStart        Step = "start"
	StepRemove       Step = "remove"
	StepPutBack      Step = "put-back"
	StepLayerLink    Step = "layer-link"
	StepManifestLink Step = "manifest-link"
	StepBlob         Step = "blob"
	StepImage        Step = "image"
	StepManifest     Step = "manifest"
	StepSpared       Step = "spared"
	StepFailed       Step = "failed"
	stepEnd          Step = "end"
)

// Record is one line of a journal. It is written before its request is sent, so
// it says what may have happened.
type Record struct {
	APIVersion string           `json:"apiVersion,omitempty"`
	Kind       string           `json:"kind,omitempty"`
	Step       Step             `json:"step"`
	Time       time.Time        `json:"time,omitzero"`
	Cluster    model.Cluster    `json:"cluster,omitzero"`
	Removal    *model.Removal   `json:"removal,omitempty"`
	Manifest   *Manifest        `json:"manifest,omitempty"`
	Stream     model.StreamName `json:"stream,omitzero"`
	Digest     model.Digest     `json:"digest,omitzero"`
	Subject    string           `json:"subject,omitempty"`
	Cause      string           `json:"cause,omitempty"`
	Why        []Reason         `json:"why,omitempty"`
	Outcome    *Outcome         `json:"outcome,omitempty"`
}
