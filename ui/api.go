// Package ui is the review screen. It turns keys into calls on a review, and
// draws it on the terminal of standard input and output. Whatever reaches a
// cluster or a file is a function that the caller hands in.
package ui

import (
	"context"

	"github.com/prune-review/prune-review/internal/termquiet"
	"github.com/prune-review/prune-review/model"
)

func init() { termquiet.Restore() }

// FindingSet is the outcome of a review of leftovers or tags.
type FindingSet interface {
	Report() model.Report
}

// FindingChoices is a FindingSet whose verdicts the user may change. A finding
// is known by its index in the report, which no choice may change. It is to be
// deleted when its verdict is model.Delete.
type FindingChoices interface {
	FindingSet
	// Choose replaces all of the user's choices, and judges again.
	Choose(choices map[int]model.Action)
	// Locked reports whether the finding cannot be marked for deletion.
	Locked(finding int) bool
	// HoldsData reports whether the user must type its name to mark it.
	HoldsData(finding int) bool
}

// Findings is what the review of a list of findings needs. Only Title and Load
// are required.
type Findings[Set FindingSet] struct {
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
	// FindingChoices, its findings can be toggled.
	Load func(context.Context) (Set, error)
	// Write saves the report, in the format that the path's extension names.
	Write func(path string, report model.Report) error
	// Refuse says why the set may not be deleted as it stands, or returns nil.
	Refuse func(Set) error
	// Delete deletes what the set marks, as model.StepObjects. It may call emit
	// from many goroutines. The result's Journal is shown as the backup.
	Delete func(ctx context.Context, set Set, emit func(model.Event)) (model.Result, error)
}

// ReviewFindings shows findings until the user leaves, and returns as
// ReviewImages does.
func ReviewFindings[Set FindingSet](ctx context.Context, findings Findings[Set]) ([]model.Result, error) {
	return show(ctx, func(ctx context.Context) *app {
		a := newApp(ctx, findings.Cluster, findings.ReadOnly)
		startFindings(a, findings)
		return a
	})
}
