package cli

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui"
)

func (a *app) tagsCommand() *cobra.Command {
	var flags tagsFlags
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
			if err := flags.validate(cmd, args); err != nil {
				return err
			}
			return a.runTags(cmd.Context(), &flags)
		},
	}
	flags.register(cmd)
	return cmd
}

func (a *app) runTags(ctx context.Context, flags *tagsFlags) error {
	check := func(ctx context.Context) (tagsResult, error) { return checkTags(ctx, flags, a.in) }
	if a.terminal && flags.output == "" {
		// client-go keeps what a login plugin gives, so the checks on the screen do not run it again.
		if flags.live {
			if _, err := flags.connection.connect(); err != nil {
				return err
			}
		}
		return a.browseTags(ctx, flags.scope(), check)
	}
	result, err := check(ctx)
	if err != nil {
		return err
	}
	if flags.output == "" {
		err = report.WriteChains(a.out, result.Report(), tags.Verdicts())
	} else {
		err = report.WriteFindings(a.out, result.Report(), flags.output)
	}
	if err != nil {
		return err
	}
	a.warn(result.Report().Warnings...)
	return result.status()
}

// browseTags opens the screen. Leaving it gives the count and the exit status of the last check.
func (a *app) browseTags(ctx context.Context, scope string, check func(context.Context) (tagsResult, error)) error {
	var last atomic.Pointer[tagsResult]
	_, err := ui.ReviewFindings(ctx, ui.Findings[tagsResult]{
		Title: "Tags", Scope: scope,
		Urgent: []model.FindingVerdict{model.TagMissing, model.TagUnresolvable, model.TagUnverified},
		Write:  saveReport,
		Load: func(ctx context.Context) (tagsResult, error) {
			result, err := check(ctx)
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
	a.warn(result.Report().Warnings...)
	return result.status()
}

// tagsResult is one finished check.
type tagsResult struct {
	outcome tags.Outcome
	// unread are the cluster's kinds whose requests are unknown.
	unread []model.KindStatus
}

func (r tagsResult) Report() model.Report { return r.outcome.Report }

// status puts an incomplete check first: exit status 2 promises that the findings are all there are.
func (r tagsResult) status() error {
	switch {
	case len(r.unread) > 0:
		return fmt.Errorf("the check is incomplete: listing %s %s\ngrant the role that `prune-review rbac` prints, or leave it out with --skip-kind=%s",
			r.unread[0].Resource, r.unread[0].Problem, text.ShellWord(r.unread[0].Resource))
	case r.outcome.Unverified > 0:
		return fmt.Errorf("the check is incomplete: %s could not be verified", text.Count(r.outcome.Unverified, "request"))
	case r.outcome.Failing > 0:
		return errFindings
	}
	return nil
}
