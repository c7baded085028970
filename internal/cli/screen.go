package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui"
)

// screen hands the review screen its functions.
func (s *session) screen(ctx context.Context) error {
	// The screen calls from several goroutines, and a skip changes what is read.
	var reading sync.Mutex
	var skips skipList
	var cluster model.Cluster // known once the first load has ended
	images := ui.Images{
		Goal: int64(s.goal),
		Load: func(ctx context.Context, progress func(model.KindStatus)) (*prune.Review, error) {
			review, err := s.load(ctx, progress)
			if err == nil {
				cluster = review.Snapshot().Cluster
			}
			return review, err
		},
		Reload: func(ctx context.Context, previous *model.Snapshot, progress func(model.KindStatus)) (*model.Snapshot, error) {
			reading.Lock()
			defer reading.Unlock()
			s.source.scan.Skip = append(s.source.scan.Skip, skips.take()...)
			return s.source.read(ctx, previous, progress)
		},
		Skip:       skips.add,
		RefuseLoss: s.abortOver.refuse,
		Redecide: func(review *prune.Review) (*prune.Review, error) {
			next, err := s.source.layers.Redecide(review)
			return next, s.adaptError(err)
		},
		Pin: func(pin model.Pin) (string, error) {
			path, err := s.source.layers.AddPin(cluster, pin)
			return path, s.adaptError(err)
		},
		WritePlan: func(path string, plan model.Plan) error {
			return writeAs(path, func(w io.Writer, form report.Format) error { return report.WritePlan(w, s.withInputs(plan), form) })
		},
		Delete: func(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error) {
			reading.Lock()
			defer reading.Unlock()
			return s.carryOut(ctx, review, emit)
		},
	}
	switch {
	case s.source.client == nil:
		images.Cluster, images.ReadOnly, images.Skip = model.Cluster{Context: filepath.Base(s.source.from)}, "--from reviews a file", nil
	case s.readOnly:
		images.Cluster, images.ReadOnly = s.source.client.Cluster(), "--read-only is set"
	default:
		images.Cluster, images.CheckRegistry = s.source.client.Cluster(), s.checkAccess
		images.Unfinished = s.hasUnfinishedRun
	}
	results, err := ui.ReviewImages(ctx, s.withAdaptedCommands(s.withPauseWarning(images)))
	for _, result := range results {
		s.tellResult(result, s.out)
	}
	return err
}

// skipList holds the kinds that the user has accepted as unread.
type skipList struct {
	mu    sync.Mutex
	kinds []string
}

func (l *skipList) add(kind string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kinds = append(l.kinds, kind)
}

func (l *skipList) take() (kinds []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kinds, l.kinds = l.kinds, nil
	return kinds
}

// writeAs replaces a file, in the format that its extension names.
func writeAs(path string, write func(io.Writer, report.Format) error) error {
	form := report.JSON
	switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")); extension {
	case "":
	case "txt":
		form = report.Table
	default:
		if form.Set(extension) != nil {
			return fmt.Errorf("cannot tell a format from .%s: use .json, .yaml, .csv, .md, .html or .txt", extension)
		}
	}
	return files.Write(path, func(w io.Writer) error { return write(w, form) })
}
