package apply

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// maxExtraLag bounds what slow servers add to Tuning.PushLag.
const maxExtraLag = 10 * time.Second

// checkPushes names every image that may have lost something to this run, and
// fails if there is one. No delete is in flight when it is called.
func (r *run) checkPushes(ctx context.Context) error {
	if !r.guard.deletes.hasAny(blobSent | imageSent) {
		return nil
	}
	// The registry checks a manifest's blobs and then makes its Image. That takes
	// about as many requests as a few deletes, so it is slow when they are.
	if r.job.PushLag > 0 {
		time.Sleep(r.job.PushLag + min(3*r.guard.slowest, maxExtraLag))
	}
	current, err := r.job.Cluster.RefreshImages(ctx, r.job.Snapshot)
	if err != nil {
		for _, name := range slices.Sorted(maps.Keys(r.guard.late)) {
			r.reporter.fail(model.StepBlobs, name, fmt.Errorf("%s may be broken: it came to need a blob that was being deleted", name))
		}
		return fmt.Errorf("cannot check whether a push lost a layer during the run: %w\nrun again, which checks it first", err)
	}
	broken := mayHaveBroken(current, r.guard.deletes, r.guard.planned)
	for _, image := range broken {
		r.reporter.fail(model.StepBlobs, image.name, fmt.Errorf("%s may be broken: it needs %s, which this run deleted", image.name, image.lost))
	}
	if len(broken) == 0 {
		return nil
	}
	return brokenError(broken)
}

func brokenError(broken []brokenImage) error {
	const shown = 3
	var names []string
	for _, image := range broken[:min(len(broken), shown)] {
		names = append(names, image.name)
	}
	if len(broken) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(broken)-shown))
	}
	return fmt.Errorf("what was pushed or tagged during the run may be broken: %s\n"+
		"pull each, and push again any that fails", strings.Join(names, ", "))
}

// checkEarlierPushes does checkPushes' work for the runs that did not finish.
// It only warns: those runs have failed already, and the image may have been pushed again.
func (r *run) checkEarlierPushes() {
	earlier := &ledger{}
	for _, log := range r.job.Unfinished {
		for _, blob := range log.UnfinishedBlobs() {
			earlier.set(blob, blobSent)
		}
	}
	if !earlier.hasAny(blobSent) {
		return
	}
	for _, image := range mayHaveBroken(r.job.Snapshot, earlier, nil) {
		// An unlisted one is most likely what that run had begun to delete.
		if image.listed {
			r.reporter.warn(model.StepCatchUp, fmt.Errorf("%s may be broken: it needs %s, which an unfinished run deleted; pull it, and push it again if that fails", image.name, image.lost))
		}
	}
}
