package ui

import (
	"context"
	"maps"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// findingReview is the review of leftovers or tags.
type findingReview[Set FindingSet] struct {
	*findingList
	Findings[Set]
	set Set
	// chooser is nil when the findings cannot be toggled.
	chooser *chooser
}

func startFindings[Set FindingSet](a *app, findings Findings[Set]) {
	r := &findingReview[Set]{findingList: newFindingList(a, "all", findings.Urgent), Findings: findings}
	r.onList = r.keys
	r.banner = func(s *sheet) {
		if n := len(r.report.Warnings); n > 0 {
			s.flow(alert(caution, text.Count(n, "warning"), keyWarnings))
		}
	}
	a.heading = func() heading {
		return heading{title: r.Title, scope: r.Scope, gauge: r.counts(), changed: len(r.chosen)}
	}
	r.load()
}

func (r *findingReview[Set]) load() {
	a, carry := r.app, r.chooser.carry()
	a.load(func(ctx context.Context, _ func(model.KindStatus)) (update, error) {
		set, err := r.Load(ctx)
		if err != nil {
			return nil, err
		}
		var chooser *chooser
		if choices, ok := FindingSet(set).(FindingChoices); ok {
			chooser = newChooser(r.findingList, choices, carry)
		}
		report := set.Report()
		return func() {
			if r.set, r.chooser = set, chooser; chooser != nil {
				r.chosen, r.onRows, r.advise = maps.Clone(chooser.history[0]), chooser.rowActions, chooser.advise
			}
			r.setReport(report)
			a.views = []view{r.list}
		}, nil
	})
}

func (r *findingReview[Set]) keys() (keys []action) {
	if r.chooser != nil {
		keys = append([]action{{keyDelete, "delete…", r.summarise}}, r.chooser.listActions()...)
	}
	return append(keys, r.writeAction(), action{keyReload, "reload", r.load},
		action{keyWarnings, "", func() { r.app.showWarnings(r.report.Warnings) }})
}

func (r *findingReview[Set]) writeAction() action {
	return action{keyWrite, "write", func() {
		if r.Write == nil {
			r.app.warn("This review cannot be written to a file.")
			return
		}
		r.app.askToWrite("report", strings.ToLower(strings.ReplaceAll(r.Title, " ", "-"))+".json", func() func(string) error {
			report := r.report
			return func(path string) error { return r.Write(path, report) }
		})
	}}
}

func (r *findingReview[Set]) summarise() {
	count := r.report.Summary[doomed]
	if count == 0 {
		r.app.tell("Nothing is marked for deletion.")
		return
	}
	var obstacles []string
	if r.Delete == nil {
		obstacles = append(obstacles, "This review cannot delete.")
	} else if r.Refuse != nil {
		if err := r.Refuse(r.set); err != nil {
			obstacles = append(obstacles, err.Error())
		}
	}
	start := func() {
		set := r.set
		r.app.startDeleting(deletion{
			stages: []stage{{step: model.StepObjects, total: count, cost: 1}},
			do: func(ctx context.Context, emit func(model.Event)) (model.Result, error) {
				return r.Delete(ctx, set, emit)
			},
			report: func(s *sheet, _ model.Result) {
				s.say(strong, "Deleted "+text.Count(r.app.runs[len(r.app.runs)-1].stages[0].done, "object")+".")
			},
			record: "Backup", reload: r.load, retry: r.summarise, write: r.writeAction().do,
		})
	}
	newConfirmation(r.app, r.app.width, r.chooser.writeSummary).open(func() []string { return obstacles }, start, r.writeAction())
}
