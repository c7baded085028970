package findings

import (
	"context"
	"maps"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// reviewer is the review of leftovers or tags.
type reviewer[Set Reporter] struct {
	app    *screen.App
	list   *List
	config Config[Set]
	set    Set
}

func Start[Set Reporter](a *screen.App, config Config[Set]) {
	r := &reviewer[Set]{app: a, list: NewList(a, "all", config.Urgent), config: config}
	r.list.onRows, r.list.onList = r.rowActions, r.listActions
	a.UseMouse(config.Mouse)
	r.list.Banner = func(s *layout.Block) {
		if n := len(r.list.report.Warnings); n > 0 {
			s.Flow(screen.AlertLine(layout.Caution, text.Count(n, "warning"), keys.Warnings))
		}
	}
	a.Header = func() screen.Header {
		return screen.Header{Title: r.config.Title, Scope: r.config.Scope, Gauge: r.list.counts(), Changed: len(r.list.chosen)}
	}
	r.load()
}

func (r *reviewer[Set]) load() {
	a, saved := r.app, r.list.chooser.save()
	a.Load(func(ctx context.Context, _ func(model.KindStatus)) (screen.Update, error) {
		set, err := r.config.Load(ctx)
		if err != nil {
			return nil, err
		}
		var chooser *chooser
		if choices, ok := Reporter(set).(Choices); ok {
			chooser = newChooser(a, r.list, choices, saved)
		}
		report := set.Report()
		return func() {
			r.set = set
			if chooser != nil {
				r.list.chosen, r.list.chooser = maps.Clone(chooser.history[0]), chooser
			}
			r.list.SetReport(report)
			a.SetHome(r.list.View)
		}, nil
	})
}

func (r *reviewer[Set]) rowActions() (actions []keys.Action) {
	if r.list.chooser != nil {
		actions = r.list.chooser.rowActions()
	}
	if r.config.YAML != nil {
		actions = append(actions, keys.YAML.Does("", r.list.View.OnRow(r.showYAML)))
	}
	return actions
}

func (r *reviewer[Set]) showYAML(id int) {
	set, finding := r.set, r.list.report.Findings[id]
	r.app.ShowYAML(finding.Subject, func(context.Context) ([]byte, error) { return r.config.YAML(set, finding) })
}

func (r *reviewer[Set]) listActions() (actions []keys.Action) {
	if r.list.chooser != nil {
		actions = append([]keys.Action{keys.Delete.Does("delete…", r.confirmDelete)}, r.list.chooser.listActions()...)
	}
	return append(actions, r.writeAction(), keys.Reload.Does("reload", r.load),
		keys.Warnings.Does("", func() { r.app.ShowWarnings(r.list.report.Warnings) }))
}

func (r *reviewer[Set]) writeAction() keys.Action {
	return keys.Write.Does("write", func() {
		if r.config.Write == nil {
			r.app.Warn("This review cannot be written to a file.")
			return
		}
		r.app.AskToWrite("report", strings.ToLower(strings.ReplaceAll(r.config.Title, " ", "-"))+".json", func() func(string) error {
			report := r.list.report
			return func(path string) error { return r.config.Write(path, report) }
		})
	})
}

func (r *reviewer[Set]) confirmDelete() {
	count := r.list.report.Summary[verdictDelete]
	if count == 0 {
		r.app.Tell("Nothing is marked for deletion.")
		return
	}
	var obstacles []string
	if r.config.Delete == nil {
		obstacles = append(obstacles, "This review cannot delete.")
	} else if r.config.Refuse != nil {
		if err := r.config.Refuse(r.set); err != nil {
			obstacles = append(obstacles, err.Error())
		}
	}
	start := func() {
		set := r.set
		r.app.StartDeleting(screen.Deletion{
			Stages: []screen.Stage{{Step: model.StepObjects, Total: count, Cost: 1}},
			Do: func(ctx context.Context, emit func(model.Event)) (model.Result, error) {
				return r.config.Delete(ctx, set, emit)
			},
			Report: func(s *layout.Block, _ model.Result, stages []screen.Stage) {
				s.Paragraph(layout.Strong, "Deleted "+text.Count(stages[0].Done, "object")+".")
			},
			JournalLabel: "Backup", Reload: r.load, Retry: r.confirmDelete, Write: r.writeAction().Do,
		})
	}
	screen.NewConfirmation(r.app, r.app.Width, r.list.chooser.writeSummary).Open(func() []string { return obstacles }, start, r.writeAction())
}
