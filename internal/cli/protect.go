package cli

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/protect"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui"
)

func (a *app) protectCommand() *cobra.Command {
	var f flags.Review
	var release bool
	cmd := &cobra.Command{
		Use:   "protect [--release [SOURCE...]]",
		Short: "Make the cluster's ImagePruner keep what prune-review keeps",
		Long: `Make the cluster's ImagePruner keep what prune-review keeps.

It writes holds: ReplicaSets with no replicas, in the state namespace, that name
what is pinned, what the policy keeps beyond oc, and what is used in a way that
oc cannot see. Give it the policy and the sources of your prunes, and run it
again as they change. It deletes no image.

A hold records its source, and stays until a run reads that source and finds the
need gone. --release drops the holds of each SOURCE that is gone for good. With
no SOURCE, it drops those of every file, flag and context of yours that this run
is not given, and of every kind that the cluster no longer has.`,
		Example: `  prune-review protect --policy policy.yaml
  prune-review protect --policy policy.yaml --confirm
  prune-review protect --release /srv/old-list.txt --confirm`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !release {
				if err := noArguments(cmd, args); err != nil {
					return err
				}
			}
			return a.protect(cmd.Context(), &f, protect.Release{Gone: release && len(args) == 0, Names: args})
		},
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) {
		set.BoolVar(&f.Run.Confirm, "confirm", false, "write the holds; without it, only list them")
		set.BoolVar(&release, "release", false, "also drop the holds whose source is gone for good")
		flags.Output(set, &f.Run.Output, "print the list, with no screen")
	})
	f.Policy.Register(cmd, true)
	// These only narrow a deletion. They are accepted so that a prune's flags can be reused.
	for _, name := range []string{"all", "include", "namespace", "untag-only", "prune-registry"} {
		cmd.Flags().Lookup(name).Hidden = true
	}
	f.Source.Register(cmd, false)
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) protect(ctx context.Context, f *flags.Review, release protect.Release) error {
	s, err := a.open(f.Options)
	if err != nil {
		return err
	}
	request := session.Protection{Release: release, Confirm: f.Run.Confirm, Emit: a.printWarning}
	var holds *model.Report
	if a.terminal && !f.Run.Headless() {
		holds, err = a.browseHolds(ctx, s, request)
	} else {
		holds, err = a.listHolds(ctx, s, request, f)
	}
	if holds == nil {
		return err
	}
	a.note("%s", protect.Summary(*holds, request.Confirm))
	if !request.Confirm {
		a.noteDryRun("write the holds")
	}
	return err
}

func (a *app) listHolds(ctx context.Context, s *session.Session, request session.Protection, f *flags.Review) (*model.Report, error) {
	line := a.newMeter()
	request.Progress = line.Loading()
	holds, err := s.Protect(ctx, request)
	line.Clear()
	if holds == nil {
		return nil, err
	}
	return holds, errors.Join(err, a.printReport(*holds, f.Run.Output))
}

// previewHolds is the dry run of images --protect.
func (a *app) previewHolds(ctx context.Context, s *session.Session) {
	holds, err := s.Protect(ctx, session.Protection{})
	if holds == nil {
		a.warn("with --confirm this run would fail: " + advice.Add(err).Error())
		return
	}
	a.warn(holds.Warnings...)
	a.note("%s", protect.Summary(*holds, false))
}

// holdList is a report of holds, for the screen.
type holdList struct {
	report *model.Report
	// incomplete says which kinds could not be read.
	incomplete error
}

func (l holdList) Report() model.Report { return *l.report }

// browseHolds returns the list that was last shown.
func (a *app) browseHolds(ctx context.Context, s *session.Session, request session.Protection) (*model.Report, error) {
	var last atomic.Pointer[holdList]
	_, err := ui.ReviewFindings(ctx, ui.Findings[holdList]{
		Title: "Holds", Scope: "a dry run: --confirm writes them", Cluster: s.Cluster(),
		Urgent: []model.FindingVerdict{protect.Released, protect.Added}, Write: saveReport,
		Load: func(ctx context.Context) (holdList, error) {
			holds, err := s.Protect(ctx, request)
			if holds == nil {
				return holdList{}, a.adaptError(err)
			}
			last.Store(&holdList{holds, err})
			return holdList{holds, err}, nil
		},
	})
	if shown := last.Load(); shown != nil && err == nil {
		return shown.report, shown.incomplete
	}
	return nil, err
}
