package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/format"
	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/internal/text"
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
	a.warn(report.Warnings...)
	if err := format.WriteReport(a.out, report, cmp.Or(f.output, format.Table)); err != nil {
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

// errUnjudged keeps an upgrade job that lacks a right from passing for one that has cleaned up.
var errUnjudged = errors.New("could not be judged")

func (r *upgradeReview) incomplete() error {
	if n := r.Unknown(); n > 0 {
		return fmt.Errorf("the clean-up is incomplete: %s %w\nthe report says what could not be read; run it again once that can be", text.Count(n, "leftover"), errUnjudged)
	}
	return nil
}

func (a *app) deleteLeftovers(ctx context.Context, u *upgrade, review *upgradeReview, plan *leftovers.Plan) error {
	teller := *a
	if u.output != "" { // standard output is the report's alone
		teller.out = a.errOut
	}
	deleted := 0
	result, err := u.delete(ctx, review, plan, func(event model.Event) {
		deleted += teller.tellObjectEvent(event)
	})
	teller.tellObjectsDeleted(deleted, result)
	return err
}

// tellObjectEvent returns how many objects the event deleted.
func (a *app) tellObjectEvent(event model.Event) (deleted int) {
	switch event.Kind {
	case model.Deleted:
		a.say("Deleted %s", event.Subject)
		return event.Count
	case model.Spared:
		a.say("Spared %s: %s", event.Subject, event.Reason.Detail)
	case model.Failed:
		a.note("error: %s: %v", event.Subject, event.Err)
	case model.Warned:
		a.warn(event.Err.Error())
	default:
	}
	return 0
}

func (a *app) tellObjectsDeleted(count int, results ...model.Result) {
	a.say("Summary: deleted %s", text.Count(count, "object"))
	for _, result := range results {
		if result.Journal != "" {
			a.note("Backup: %s (`oc apply -f` restores it)", result.Journal)
		}
	}
}

func (a *app) showLeftovers(ctx context.Context, u *upgrade) error {
	deleted := 0
	screen := ui.Findings[*upgradeReview]{
		Title: "Leftovers", Scope: u.scope(), Urgent: []model.FindingVerdict{model.ObjectDelete},
		Load: u.load, Refuse: (*upgradeReview).Refusal,
		Write: func(path string, report model.Report) error {
			return writeAs(path, func(w io.Writer, form format.Format) error { return format.WriteReport(w, report, form) })
		},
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

func (u *upgrade) delete(ctx context.Context, review *upgradeReview, plan *leftovers.Plan, emit func(model.Event)) (model.Result, error) {
	if len(plan.Pending()) == 0 {
		return model.Result{}, nil
	}
	backup, err := u.backupPath()
	if err != nil {
		return model.Result{}, fmt.Errorf("%w\ngive the backup another place with --backup", err)
	}
	return apply.Objects(ctx, apply.ObjectRun{Plan: plan, Cluster: review.objects, Read: review.read, Backup: backup, Wait: u.wait, Emit: emit})
}

func (u *upgrade) backupPath() (string, error) {
	const ending = "-leftovers.yaml"
	if u.backup == "" {
		return newStateFile(u.client.Cluster(), ending)
	}
	if info, err := os.Stat(u.backup); err == nil && info.IsDir() {
		return filepath.Join(u.backup, fileNameOf(u.client.Cluster())+time.Now().UTC().Format("-20060102T150405.000")+ending), nil
	}
	return u.backup, nil
}
