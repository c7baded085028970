package session

import (
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/protect"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// PrunersResource is the kind of the cluster's scheduled pruner.
const PrunersResource = "imagepruners.imageregistry.operator.openshift.io"

// Audit always returns a report. The error says why it may lack findings, so
// that an audit which could not look does not pass for a clean one.
func (s *Session) Audit(review *prune.Review) (model.Report, error) {
	report, err := review.Audit(), RequireComplete(review.Snapshot())
	report.Held = protect.Count(review.Snapshot())
	if report.Pruner == nil {
		report.Warnings = append(report.Warnings, "there is no ImagePruner, or it could not be read, so nothing counts as at risk")
	}
	// The stock role, which is all that a scan of workloads asks for, cannot read the pruner.
	if s.options.Scan.WorkloadsOnly {
		return report, err
	}
	for _, kind := range review.Snapshot().Kinds {
		if kind.Resource == PrunersResource && kind.Problem != "" {
			unread := fmt.Errorf("cannot tell what is at risk: listing %s %s", kind.Resource, kind.Problem)
			return report, errors.Join(err, fault.PrunerUnread.About(kind.Resource, unread))
		}
	}
	return report, err
}

// PrunerWarnings spends nothing on a cluster whose ImagePruner is absent or suspended.
func PrunerWarnings(review *prune.Review) []string {
	if pruner := review.Snapshot().Pruner; pruner == nil || pruner.Suspended {
		return nil
	}
	return text.PrunerWarnings(review.Audit())
}
