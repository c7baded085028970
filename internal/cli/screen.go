package cli

import (
	"context"
	"io"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui"
)

// screen hands the review screen the session's functions, with the errors worded as on standard error.
func (a *app) screen(ctx context.Context, s *session.Session, f *flags.Run) error {
	return a.showImages(ctx, s, a.screenOf(ctx, s, f))
}

func (a *app) showImages(ctx context.Context, s *session.Session, images ui.Images) error {
	results, err := ui.ReviewImages(ctx, images)
	for _, result := range results {
		a.printResult(result, s.Measured(), a.out)
	}
	return err
}

func (a *app) screenOf(ctx context.Context, s *session.Session, f *flags.Run) ui.Images {
	f = new(*f) // Load fills in the capacity, which is this cluster's alone
	images := ui.Images{
		Cluster: s.Cluster(), AdaptCommands: a.invocation.Adapt, Skip: s.Skip, Cached: s.Cached,
		Goal: f.Target.Goal.Bytes, GoalPercent: f.Target.Goal.Percent, Capacity: func() int64 { return f.Target.Capacity },
		Mouse: a.mouse, Contexts: a.contexts, YAML: s.YAML, History: historyTab{app: a, session: s},
		Load: func(ctx context.Context, progress func(model.KindStatus)) (*prune.Review, error) {
			review, err := s.Load(ctx, progress)
			if err == nil {
				review.Snapshot().Warnings = append(review.Snapshot().Warnings, s.Pending(ctx)...)
				f.Target, err = f.Target.WithCapacity(func() int64 { return s.Capacity(ctx) })
			}
			return review, a.adaptError(err)
		},
		Reload: func(ctx context.Context, previous *model.Snapshot, progress func(model.KindStatus)) (*model.Snapshot, error) {
			snapshot, err := s.Reload(ctx, previous, progress)
			return snapshot, a.adaptError(err)
		},
		Redecide: func(review *prune.Review) (*prune.Review, error) {
			next, err := s.Redecide(review)
			return next, a.adaptError(err)
		},
		Pin: func(pin model.Pin) (string, error) {
			path, err := s.Pin(pin)
			return path, a.adaptError(err)
		},
		WritePlan: func(path string, plan model.Plan) error {
			return writeAs(path, func(w io.Writer, form report.Format) error { return writePlan(w, s, f, plan, form) })
		},
		Obstacles: func(review *prune.Review) []error { return seq.MapSlice(s.Obstacles(review), a.adaptError) },
		Delete:    adaptRun(a, s.Run), Recover: adaptRun(a, s.Recover),
	}
	if s.HasTrash() {
		images.Trash = trashTab{app: a, session: s}
	}
	if s.TakesRules() {
		images.Policy, images.FreeMoreFirst = s, f.FreeMoreFirst
	}
	if s.HasStorage() {
		images.Storage = storageTab{app: a, session: s, first: f.StorageFirst}
	}
	if s.CanPinOnStream() && !f.ReadOnly {
		images.PinOnStream = func(ctx context.Context, pin model.Pin) error { return a.adaptError(s.PinOnStream(ctx, pin)) }
	}
	switch {
	case s.OneNamespace():
		images.ReadOnly = "other namespaces were not checked"
	case s.Offline():
		images.ReadOnly, images.Skip, images.YAML = "--from reviews a file", nil, nil
	case f.ReadOnly:
		images.ReadOnly = "--read-only is set"
	default:
		images.CheckRegistry = func(ctx context.Context, snapshot *model.Snapshot) error {
			return a.adaptError(s.CheckAccess(ctx, snapshot))
		}
		images.Unfinished = func() bool { return s.Unfinished(ctx) }
	}
	return images
}
