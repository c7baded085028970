package upgrade

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/internal/leftovers/remove"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// ErrUnjudged fails an upgrade job that lacks a right, so that it does not pass for a clean-up.
var ErrUnjudged = errors.New("could not be judged")

// Review is one reading of an upgrade, with what it takes to carry it out.
type Review struct {
	*leftovers.Review
	cluster model.Cluster
	objects *kube.Objects
	read    func(context.Context) (model.LiveObjects, error)
}

// Delete deletes the marked leftovers, unless that is refused. backup is a new
// file, a folder for one, or empty for the state folder.
func (r *Review) Delete(ctx context.Context, backup string, wait time.Duration, emit func(model.Event)) (model.Result, error) {
	plan, err := r.Approve()
	if err != nil || len(plan.Pending()) == 0 {
		return model.Result{}, err
	}
	backup, err = r.backupPath(backup)
	if err != nil {
		return model.Result{}, fmt.Errorf("%w: %w", remove.ErrBackup, err)
	}
	return remove.Run(ctx, remove.Job{Plan: plan, Cluster: r.objects, Read: r.read, Backup: backup, Wait: wait, Emit: emit})
}

func (r *Review) backupPath(named string) (string, error) {
	const ending = "-leftovers.yaml"
	if named == "" {
		return folders.NewStateFile(r.cluster, ending)
	}
	if info, err := os.Stat(named); err == nil && info.IsDir() {
		return folders.NewFileIn(named, r.cluster, ending), nil
	}
	return named, nil
}

// Incomplete returns ErrUnjudged if a leftover stays because something could not be read.
func (r *Review) Incomplete() error {
	if n := r.Unknown(); n > 0 {
		return fmt.Errorf("the clean-up is incomplete: %s %w\nthe report says what could not be read; run it again once that can be", text.Count(n, "leftover"), ErrUnjudged)
	}
	return nil
}

// YAML returns the object behind a finding, without its secrets.
func (r *Review) YAML(finding model.Finding) ([]byte, error) {
	if r.objects == nil {
		return nil, errors.New("no cluster was read, so only its manifest has the object")
	}
	return r.objects.Show(*finding.Object)
}
