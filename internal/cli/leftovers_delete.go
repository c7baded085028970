package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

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
			a.note("Backup: %s (`oc apply -f` creates the objects again, without their images, data or what they owned)", result.Journal)
		}
	}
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
		return newFileIn(u.backup, u.client.Cluster(), ending), nil
	}
	return u.backup, nil
}
