package cli

import (
	"context"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/check"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui"
)

func (a *app) tagsCommand() *cobra.Command {
	var f flags.Tags
	cmd := &cobra.Command{
		Use:   "tags",
		Short: "Check that every tag a deployment requests exists",
		Long: `Works out the image references that a deployment will request, compares them
with what a build pushed or with the registries, and shows how each came to be.
It changes nothing.

It exits 2 if a tag is missing or cannot be resolved, and 1 if it cannot tell.`,
		Example: `  prune-review demo tags
  helm template . | prune-review tags -f -
  prune-review tags --live
  prune-review tags --roles roles --vars group_vars/all --pushed sbom.yml`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := noArguments(cmd, f.TakePaths(args)); err != nil {
				return err
			}
			options, err := f.Options(cmd.Flags())
			if err != nil {
				return err
			}
			return a.runTags(cmd.Context(), options, f.Output)
		},
	}
	f.Register(cmd)
	return cmd
}

func (a *app) runTags(ctx context.Context, options check.Options, output report.Format) error {
	options.Stdin, options.Advise = a.in, advice.Add
	if a.terminal && output == "" {
		// client-go keeps what a login plugin gives, so the checks on the screen do not run it again.
		if options.Connect != nil {
			if _, err := options.Connect(); err != nil {
				return err
			}
		}
		return a.browseTags(ctx, options)
	}
	result, err := check.Run(ctx, options)
	if err != nil {
		return err
	}
	if output == "" {
		err = report.WriteChains(a.out, result.Report(), tags.Verdicts())
	} else {
		err = report.WriteFindings(a.out, result.Report(), output)
	}
	if err != nil {
		return err
	}
	return a.endTags(result)
}

// browseTags opens the screen. Leaving it gives the count and the exit status of the last check.
func (a *app) browseTags(ctx context.Context, options check.Options) error {
	var last atomic.Pointer[check.Result]
	_, err := ui.ReviewFindings(ctx, ui.Findings[check.Result]{
		Title: "Tags", Scope: options.Scope(),
		Urgent: []model.FindingVerdict{model.TagMissing, model.TagUnresolvable, model.TagUnverified},
		Write:  saveReport, Mouse: a.mouse,
		Load: func(ctx context.Context) (check.Result, error) {
			result, err := check.Run(ctx, options)
			if err == nil {
				last.Store(&result)
			}
			return result, a.adaptError(err)
		},
	})
	result := last.Load()
	switch {
	case err != nil:
		return err
	case result == nil: // the user left before anything was checked
		return context.Canceled
	}
	a.say("%s", report.TagCounts(result.Report(), tags.Verdicts()))
	return a.endTags(*result)
}

// endTags prints the warnings, and gives the exit status.
func (a *app) endTags(result check.Result) error {
	a.warn(result.Report().Warnings...)
	failed, err := result.Failed()
	if failed {
		return errFindings
	}
	return err
}
