package cli

import (
	"cmp"
	"io"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
)

// writePlan writes a plan with what the session and the flags add to it.
func writePlan(w io.Writer, s *session.Session, f *flags.Run, plan model.Plan, form report.Format) error {
	plan.Goal, plan.Capacity = cmp.Or(plan.Goal, f.Target.ToFree(plan.Summary.StoredBytes)), f.Target.Capacity
	return report.WritePlan(w, s.WithInputs(plan), form, f.Objections)
}
