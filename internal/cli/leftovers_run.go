package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui"
)

var _ ui.FindingChoices = (*upgrade.Review)(nil)

func (a *app) leftovers(ctx context.Context, f *leftoversFlags) error {
	if err := f.connect(); err != nil {
		return err
	}
	f.sides.Stdin = a.in
	u, err := upgrade.Open(f.sides)
	if err != nil {
		return err
	}
	if a.terminal && f.output == "" && !f.confirm {
		return a.showLeftovers(ctx, f, u)
	}
	review, err := u.Load(ctx)
	if err != nil {
		return err
	}
	if f.confirm && review.Refusal() != nil {
		return review.Refusal()
	}
	report := review.Report()
	if err := a.printReport(report, f.output); err != nil {
		return err
	}
	if f.confirm {
		outliveReader()
		return cmp.Or(a.deleteLeftovers(ctx, f, review), review.Incomplete())
	}
	if report.Summary[model.ObjectDelete] > 0 && review.Refusal() == nil {
		a.note("This was a dry run. Add --confirm to delete.")
	}
	return nil
}

// connect also chooses the namespace. Offline, a kubeconfig is read only for that.
func (f *leftoversFlags) connect() error {
	client, err := f.connection.connect()
	if config := f.connection.config; err != nil && (!f.offline || cmp.Or(config.Kubeconfig, config.Context) != "") {
		return err
	}
	switch {
	case f.namespace != "":
		f.sides.Namespace, f.sides.NamespaceFrom, f.sides.SelectorNamespace = f.namespace, "-n", f.namespace
	case client != nil:
		f.sides.Namespace, f.sides.NamespaceFrom = client.Namespace(), "the context (-n sets another)"
	default:
		f.sides.Namespace, f.sides.NamespaceFrom = "default", "the lack of a context (-n sets another)"
	}
	if !f.offline {
		f.sides.Client = client
	}
	return nil
}

func (a *app) showLeftovers(ctx context.Context, f *leftoversFlags, u *upgrade.Upgrade) error {
	deleted := 0
	screen := ui.Findings[*upgrade.Review]{
		Title: "Leftovers", Scope: u.Scope(), Urgent: []model.FindingVerdict{model.ObjectDelete},
		Load: func(ctx context.Context) (*upgrade.Review, error) {
			review, err := u.Load(ctx)
			return review, a.adaptError(err)
		},
		Refuse: (*upgrade.Review).Refusal, Write: saveReport,
		Delete: func(ctx context.Context, review *upgrade.Review, emit func(model.Event)) (model.Result, error) {
			return f.delete(ctx, review, func(event model.Event) {
				emit(event)
				if event.Kind == model.Deleted {
					deleted += event.Count
				}
			})
		},
	}
	if f.offline {
		screen.ReadOnly = "--offline is set"
	} else if screen.Cluster = f.sides.Client.Cluster(); f.readOnly {
		screen.ReadOnly = "--read-only is set"
	}
	results, err := ui.ReviewFindings(ctx, screen)
	for _, result := range results {
		for _, event := range slices.Concat(result.Spared, result.Warned, result.Failed) {
			a.printObjectEvent(event)
		}
	}
	if len(results) > 0 {
		a.printObjectsDeleted(deleted, results...)
	}
	return err
}
