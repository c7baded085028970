// Package ui is the review screen. It turns keys into calls on a review, and
// draws it on the terminal of standard input and output. Whatever reaches a
// cluster or a file is a function that the caller hands in.
package ui

import (
	"context"

	"github.com/prune-review/prune-review/internal/termquiet"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/findings"
	"github.com/prune-review/prune-review/ui/internal/images"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func init() { termquiet.Restore() }

type (
	// Images is what the review of images needs. [images.Config] describes its fields.
	Images images.Config
	// Findings is what a review of findings needs. [findings.Config] describes its fields.
	Findings[Set FindingSet] findings.Config[Set]
	// Contexts lets the user leave for another cluster: see [screen.Contexts].
	Contexts = screen.Contexts
	// FindingSet is the outcome of a review of leftovers or tags.
	FindingSet findings.Reporter
	// FindingChoices is a FindingSet whose verdicts the user may change: see [findings.Choices].
	FindingChoices findings.Choices
)

// ReviewImages shows the review until the user leaves or ctx ends, and always
// waits for a deletion that is running. It returns the result of each deletion.
// The error is that of the first load or of the last deletion; it wraps
// context.Canceled after an interrupt.
func ReviewImages(ctx context.Context, config Images) ([]model.Result, error) {
	return screen.Show(ctx, config.Cluster, config.ReadOnly, func(app *screen.App) { images.Start(app, images.Config(config)) })
}

// ReviewFindings shows findings until the user leaves, and returns as
// ReviewImages does.
func ReviewFindings[Set FindingSet](ctx context.Context, config Findings[Set]) ([]model.Result, error) {
	return screen.Show(ctx, config.Cluster, config.ReadOnly, func(app *screen.App) { findings.Start(app, findings.Config[Set](config)) })
}
