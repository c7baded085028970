package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// runFlags say what to do with a review.
type runFlags struct {
	confirm, readOnly, summaryJSON bool
	restart, pausePushes           bool
	output                         report.Format
	goal                           sizeValue
	abortOver                      ceiling
	journal, metrics               string
	workers, verbosity             int
}

func (f *runFlags) register(cmd *cobra.Command) {
	section(cmd, "What to do", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.confirm, "confirm", false, "delete, with no screen")
		outputFlag(flags, &f.output, "print the plan, with no screen")
		flags.BoolVar(&f.readOnly, "read-only", false, "open a screen that cannot delete")
		flags.Var(&f.goal, "goal", "show how far the plan is from freeing this `size`, such as 200Gi")
		flags.Var(&f.abortOver, "abort-over", "refuse a plan over this `limit`: a size, or a share of the revisions and untagged images such as 20%")
		flags.StringVar(&f.journal, "journal", "", "record a deletion in this `file` (default: a new one in your state folder)")
		flags.BoolVar(&f.restart, "restart-registry", false, "restart the registry after deleting blobs, so that it forgets them")
		flags.BoolVar(&f.pausePushes, "pause-pushes", false, "make the registry read-only while blobs are deleted")
		flags.IntVar(&f.workers, "num-workers", 0, "at most `n` requests in flight (default: adapts to the servers, up to 64)")
		flags.BoolVar(&f.summaryJSON, "summary-json", false, "end standard error with the outcome as one line of JSON")
		flags.StringVar(&f.metrics, "metrics-file", "", "write the outcome to this `file` in Prometheus's text format")
		flags.IntVarP(&f.verbosity, "loglevel", "v", 0, "from `level` 4, log the reasons of every revision")
		flags.IntVar(&f.verbosity, "v", 0, "")
		flags.Lookup("v").Hidden = true
	})
}

func outputFlag(flags *pflag.FlagSet, output *report.Format, purpose string) {
	flags.VarP(output, "output", "o", purpose+", in this `format`: "+strings.Join(report.Names(), ", "))
}

// imagesFlags are the flags of every command that reviews images.
type imagesFlags struct {
	run    runFlags
	policy policyFlags
	source sourceFlags
}

func (a *app) imagesCommand() *cobra.Command {
	var f imagesFlags
	cmd := &cobra.Command{
		Use:   "images",
		Short: "Review tag revisions, and delete those that nothing needs",
		Long: `Review tag revisions, and delete those that nothing needs.

On a terminal it opens the review screen. With -o, --confirm or no terminal it
runs headless, and without --confirm that is a dry run. Every flag of
"oc adm prune images" works as it does there.`,
		Example: `  prune-review images --goal 200Gi
  prune-review images --prune-tags 'commit-*' --keep-tags 10 -o html > plan.html
  prune-review images --policy policy.yaml --confirm`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.reviewImages(cmd.Context(), f, nil) },
	}
	f.run.register(cmd)
	f.policy.register(cmd, true)
	f.source.register(cmd, true)
	f.source.connection.register(cmd)
	return cmd
}

// session is one command's review of images.
type session struct {
	*app
	runFlags
	policy policyFlags
	source *source
	// saved is the plan that bounds the review, or nil.
	saved *savedPlan
}

func (a *app) newSession(f imagesFlags, saved *savedPlan) (*session, error) {
	switch {
	case f.run.confirm && f.run.readOnly:
		return nil, errors.New("--confirm cannot be specified with --read-only")
	case f.run.confirm && f.source.from != "":
		return nil, errors.New("--from cannot delete, because the cluster has moved on since\n" +
			"save the plan with -o json > plan.json, and carry it out with `prune-review apply plan.json`")
	}
	if err := f.policy.validate(); err != nil {
		return nil, err
	}
	source, err := f.source.open(a, f.policy.layer())
	if err != nil {
		return nil, err
	}
	source.removed.journal = f.run.journal
	if saved != nil {
		source.removed.planned = saved.removed
		err = saved.requireCluster(source.client.Cluster())
	}
	return &session{app: a, runFlags: f.run, policy: f.policy, source: source, saved: saved}, err
}

func (a *app) reviewImages(ctx context.Context, f imagesFlags, saved *savedPlan) error {
	if a.terminal && !f.run.confirm && f.run.output == "" && !f.run.summaryJSON && f.run.metrics == "" {
		s, err := a.newSession(f, saved)
		if err != nil {
			return err
		}
		return s.screen(ctx)
	}
	return a.monitored(f.run, func(outcome *report.RunSummary) error {
		s, err := a.newSession(f, saved)
		if err != nil {
			return err
		}
		return s.headless(ctx, outcome)
	})
}

// load reads the cluster and decides.
func (s *session) load(ctx context.Context, progress func(model.KindStatus)) (*prune.Review, error) {
	snapshot, err := s.source.read(ctx, nil, progress)
	if err != nil {
		return nil, err
	}
	snapshot.Warnings = append(snapshot.Warnings, s.policy.warnings(snapshot, s.source.layers.Opened())...)
	var approval *prune.Approval
	if s.saved != nil {
		approval = s.saved.approval
	}
	review, err := s.source.layers.Decide(snapshot, approval)
	if err != nil {
		return nil, err
	}
	if s.saved != nil {
		snapshot.Warnings = append(snapshot.Warnings, shortfallWarnings(review)...)
	}
	return review, nil
}

// loadShowing loads with a progress line, if there is a terminal for one.
func (s *session) loadShowing(ctx context.Context) (*prune.Review, error) {
	meter := s.newMeter()
	defer meter.clear()
	return s.load(ctx, meter.loading())
}

// withInputs records in a plan what applying it must read again.
func (s *session) withInputs(plan model.Plan) model.Plan {
	plan.Inputs = s.source.inputs
	return plan
}
