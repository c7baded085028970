// Package findings lists the findings of a report: leftovers, tags or an audit.
package findings

import (
	"context"

	"github.com/prune-review/prune-review/model"
)

// Reporter is the outcome of a review of leftovers or tags.
type Reporter interface {
	Report() model.Report
}

// Choices is a Reporter whose verdicts the user may change. A finding
// is known by its index in the report, which no choice may change. It is to be
// deleted when its verdict is model.Delete.
type Choices interface {
	Reporter
	// Choose replaces all of the user's choices, and judges again.
	Choose(choices map[int]model.Action)
	// Locked reports whether the finding cannot be marked for deletion.
	Locked(finding int) bool
	// HoldsData reports whether the user must type its name to mark it.
	HoldsData(finding int) bool
}

// Config is what the review of a list of findings needs. Only Title and Load
// are required.
type Config[Set Reporter] struct {
	Title string // such as "Leftovers"
	// Scope says in a few words what is compared, as in "v0.19 to v0.22".
	Scope string
	// Cluster is zero when none is read.
	Cluster model.Cluster
	// ReadOnly says why nothing can be deleted, or is empty.
	ReadOnly string
	// Urgent holds the verdicts that are listed first, in order, and stand out.
	Urgent []model.FindingVerdict
	// Load reads and judges, at the start and for each reload. If the set is a
	// Choices, its findings can be toggled.
	Load func(context.Context) (Set, error)
	// Mouse asks for the wheel and clicks.
	Mouse bool
	// YAML returns the object behind a finding, without anything secret.
	YAML func(Set, model.Finding) ([]byte, error)
	// Write saves the report, in the format that the path's extension names.
	Write func(path string, report model.Report) error
	// Refuse says why the set may not be deleted as it stands, or returns nil.
	Refuse func(Set) error
	// Delete deletes what the set marks, as model.StepObjects. It may call emit
	// from many goroutines. The result's Journal is shown as the backup.
	Delete func(ctx context.Context, set Set, emit func(model.Event)) (model.Result, error)
}
