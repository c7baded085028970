package findings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

const verdictDelete = model.FindingVerdict(model.Delete)

// List lists the findings of a report.
type List struct {
	screen.Flat
	View   *screen.List
	name   string
	urgent []model.FindingVerdict
	report model.Report
	// chosen holds the user's choices, in a review that has any.
	chosen map[int]model.Action
	// EmptyMessage is what to say when there are no findings.
	EmptyMessage   string
	Banner         func(*layout.Block)
	onRows, onList func() []keys.Action
	// chooser is nil when the findings cannot be toggled.
	chooser     *chooser
	nameColumns []layout.Column
	// Link returns what enter does on a finding, or nil to explain it. Fix says
	// how to put it right. Either may be nil.
	Link func(model.Finding) func()
	Fix  func(*layout.Block, model.Finding)
	// Brief gives the WHY column.
	Brief func(model.Finding) string
	// arrangedFor is the filter that the rows were made with.
	arrangedFor string
}

func NewList(a *screen.App, title string, urgent []model.FindingVerdict) *List {
	none := func() []keys.Action { return nil }
	f := &List{name: title, urgent: urgent, EmptyMessage: "Nothing was found.", Brief: text.Finding, onRows: none, onList: none}
	f.View = &screen.List{App: a, Source: f}
	return f
}

// SetReport shows another report, with the cursor on the same subject.
func (f *List) SetReport(report model.Report) {
	wanted := -1
	if id, ok := f.View.Current(); ok {
		subject := f.report.Findings[id].Subject
		wanted = slices.IndexFunc(report.Findings, func(finding model.Finding) bool { return finding.Subject == subject })
	}
	f.report = report
	f.measureNames()
	f.View.Replace(f.pick(), wanted)
}

// verdicts returns those of the report, the urgent ones first.
func (f *List) verdicts() []model.FindingVerdict {
	return slices.SortedFunc(maps.Keys(f.report.Summary), f.compareVerdicts)
}

func (f *List) compareVerdicts(a, b model.FindingVerdict) int {
	rank := func(v model.FindingVerdict) uint { return uint(slices.Index(f.urgent, v)) } // -1 comes last
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

// shown names the rows that the list is limited to: a verdict, "changed", or "".
func (f *List) shown() model.FindingVerdict {
	choices := append([]model.FindingVerdict{""}, f.verdicts()...)
	if f.chosen != nil {
		choices = []model.FindingVerdict{"", verdictDelete, model.FindingVerdict(model.Keep), "changed"}
	}
	return choices[f.View.Show%len(choices)]
}

func (f *List) byName() bool { return f.View.Order%2 == 1 }

func (f *List) Arrange() {
	wanted := f.View.FollowedRow()
	if f.View.Filter != "" && f.View.Filter != f.arrangedFor {
		wanted = screen.NoRow
	}
	f.arrangedFor = f.View.Filter
	f.View.Replace(f.pick(), wanted)
}

func (f *List) pick() (rows []int) {
	q, shown, findings := screen.ParseQuery(f.View.Filter), f.shown(), f.report.Findings
	for i, finding := range findings {
		if shown != "" && shown != finding.Verdict && (shown != "changed" || f.chosen[i] == "") {
			continue
		}
		if len(q.Words) > 0 {
			words := searchable(finding)
			if f.isLocked(i) {
				words += " locked"
			}
			if !q.Matches(func(word int) bool { return q.InText(word, words) }) {
				continue
			}
		}
		rows = append(rows, i)
	}
	slices.SortStableFunc(rows, func(a, b int) int {
		if f.byName() {
			return strings.Compare(findings[a].Subject, findings[b].Subject)
		}
		return f.compareVerdicts(findings[a].Verdict, findings[b].Verdict)
	})
	return rows
}

func searchable(finding model.Finding) string {
	words := []string{finding.Subject, string(finding.Verdict), origin(finding)}
	for _, reason := range finding.Reasons {
		words = append(words, string(reason.Rule), reason.Message)
	}
	return strings.ToLower(strings.Join(words, " "))
}

func (f *List) Title() (title, note string) {
	note = "by verdict"
	if f.byName() {
		note = "by name"
	}
	return screen.FilteredTitle(f.name, f.View.Filter, string(f.shown())), note
}

func (f *List) WriteAlerts(s *layout.Block) { f.Banner(s) }

func (f *List) Empty() string {
	if f.shown() != "" {
		return screen.NoSuchRow
	}
	return f.EmptyMessage
}
