package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui"
)

func (a *app) leftoversCommand() *cobra.Command {
	f := &flags.Leftovers{Wait: flags.DefaultFinalizerWait}
	cmd := &cobra.Command{
		Use:   "leftovers --new PATH... --old PATH...",
		Short: "Review and delete the objects that an upgrade left behind",
		Long: `Review and delete the objects that an upgrade left behind.

It lists what the old release has and the new one lacks, each with the reason
to keep or delete it. It never applies a release, and it saves the manifests
before it deletes. What holds data, such as an image stream, a volume, a
Namespace or a CRD, goes only if you type its name.`,
		Example: `  prune-review leftovers --old v1.yaml --new v2.yaml
  prune-review leftovers --old v1/ --new v2/ --offline -o table
  prune-review leftovers --old-helm gateway:7 -n edge --new v2.yaml --confirm`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.Validate(args); err != nil {
				return usageError(cmd, err)
			}
			return a.leftovers(cmd.Context(), f)
		},
	}
	f.Register(cmd)
	return cmd
}

var _ ui.FindingChoices = (*upgrade.Review)(nil)

func (a *app) leftovers(ctx context.Context, f *flags.Leftovers) error {
	if err := f.Connect(); err != nil {
		return err
	}
	f.Sides.Stdin = a.in
	u, err := upgrade.Open(f.Sides)
	if err != nil {
		return err
	}
	if a.terminal && f.Output == "" && !f.Confirm {
		return a.showLeftovers(ctx, f, u)
	}
	review, err := u.Load(ctx)
	if err != nil {
		return err
	}
	if f.Confirm && review.Refusal() != nil {
		return review.Refusal()
	}
	report := review.Report()
	if err := a.printReport(report, f.Output); err != nil {
		return err
	}
	if f.Confirm {
		outliveReader()
		return cmp.Or(a.deleteLeftovers(ctx, f, review), review.Incomplete())
	}
	if report.Summary[model.ObjectDelete] > 0 && review.Refusal() == nil {
		a.note("This was a dry run. Add --confirm to delete.")
	}
	return nil
}

func (a *app) showLeftovers(ctx context.Context, f *flags.Leftovers, u *upgrade.Upgrade) error {
	deleted := 0
	screen := ui.Findings[*upgrade.Review]{
		Title: "Leftovers", Scope: u.Scope(), Urgent: []model.FindingVerdict{model.ObjectDelete},
		Load: func(ctx context.Context) (*upgrade.Review, error) {
			review, err := u.Load(ctx)
			return review, a.adaptError(err)
		},
		Refuse: (*upgrade.Review).Refusal, Write: saveReport, YAML: (*upgrade.Review).YAML, Mouse: a.mouse,
		Delete: adaptRun(a, func(ctx context.Context, review *upgrade.Review, emit func(model.Event)) (model.Result, error) {
			return review.Delete(ctx, f.Backup, f.Wait, func(event model.Event) {
				emit(event)
				if event.Kind == model.Deleted {
					deleted += event.Count
				}
			})
		}),
	}
	switch {
	case f.Offline:
		screen.ReadOnly = "--offline is set"
	case f.ReadOnly:
		screen.Cluster, screen.ReadOnly = f.Sides.Client.Cluster(), "--read-only is set"
	default:
		screen.Cluster = f.Sides.Client.Cluster()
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

func (a *app) deleteLeftovers(ctx context.Context, f *flags.Leftovers, review *upgrade.Review) error {
	printer := *a
	if f.Output != "" { // standard output is the report's alone
		printer.out = a.errOut
	}
	deleted := 0
	result, err := review.Delete(ctx, f.Backup, f.Wait, func(event model.Event) {
		deleted += printer.printObjectEvent(event)
	})
	printer.printObjectsDeleted(deleted, result)
	return err
}

// printObjectEvent returns how many objects the event deleted.
func (a *app) printObjectEvent(event model.Event) (deleted int) {
	switch event.Kind {
	case model.Deleted:
		a.say("Deleted %s", event.Subject)
		return event.Count
	case model.Spared:
		a.say("Spared %s: %s", event.Subject, event.Reason.Detail)
	case model.Failed:
		a.note("error: %s: %v", event.Subject, advice.Add(event.Err))
	case model.Warned:
		a.printWarning(event)
	default:
	}
	return 0
}

func (a *app) printObjectsDeleted(count int, results ...model.Result) {
	a.say("Summary: deleted %s", text.Count(count, "object"))
	for _, result := range results {
		if result.Journal != "" {
			a.note("Backup: %s (`oc apply -f %s` creates the objects again, without their images, data or what they owned)", result.Journal, text.ShellWord(result.Journal))
		}
	}
}
