package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui"
)

var _ ui.FindingChoices = (*upgradeReview)(nil)

func (a *app) leftovers(ctx context.Context, f *leftoversFlags) error {
	u, err := a.openUpgrade(f)
	if err != nil {
		return err
	}
	if a.terminal && f.output == "" && !f.confirm {
		return a.showLeftovers(ctx, u)
	}
	review, err := u.load(ctx)
	if err != nil {
		return err
	}
	var plan *leftovers.Plan
	if f.confirm {
		if plan, err = review.Approve(); err != nil {
			return err
		}
	}
	report := review.Report()
	if err := a.printReport(report, f.output); err != nil {
		return err
	}
	if f.confirm {
		outliveReader()
		return cmp.Or(a.deleteLeftovers(ctx, u, review, plan), review.incomplete())
	}
	if report.Summary[model.ObjectDelete] > 0 && review.Refusal() == nil {
		a.note("This was a dry run. Add --confirm to delete.")
	}
	return nil
}

func (a *app) showLeftovers(ctx context.Context, u *upgrade) error {
	deleted := 0
	screen := ui.Findings[*upgradeReview]{
		Title: "Leftovers", Scope: u.scope(), Urgent: []model.FindingVerdict{model.ObjectDelete},
		Load: u.load, Refuse: (*upgradeReview).Refusal, Write: saveReport,
		Delete: func(ctx context.Context, review *upgradeReview, emit func(model.Event)) (model.Result, error) {
			plan, err := review.Approve()
			if err != nil {
				return model.Result{}, err
			}
			return u.delete(ctx, review, plan, func(event model.Event) {
				if emit(event); event.Kind == model.Deleted {
					deleted += event.Count
				}
			})
		},
	}
	if u.offline {
		screen.ReadOnly = "--offline is set"
	} else if screen.Cluster = u.client.Cluster(); u.readOnly {
		screen.ReadOnly = "--read-only is set"
	}
	results, err := ui.ReviewFindings(ctx, screen)
	for _, result := range results {
		for _, event := range slices.Concat(result.Spared, result.Warned, result.Failed) {
			a.tellObjectEvent(event)
		}
	}
	if len(results) > 0 {
		a.tellObjectsDeleted(deleted, results...)
	}
	return err
}

// scope names the two sides in a few words.
func (u *upgrade) scope() string {
	short := func(paths []string) (names []string) {
		for _, path := range paths {
			names = append(names, filepath.Base(path))
		}
		return names
	}
	return sourceNames(slices.Concat(short(u.oldPaths), u.owners, u.helm, u.selectors)) + " to " + sourceNames(short(u.newPaths))
}
