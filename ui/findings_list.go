package ui

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

const doomed = model.FindingVerdict(model.Delete)

// findingList lists the findings of a report.
type findingList struct {
	*list
	title  string
	urgent []model.FindingVerdict
	report model.Report
	// chosen holds the user's choices, in a review that has any.
	chosen map[int]model.Action
	// nothing is what to say when there are no findings.
	nothing        string
	banner         func(*sheet)
	onRows, onList func() []action
	advise         func(*sheet, int)
	subjectWidth   int
	// brief gives the WHY column.
	brief func(model.Finding) string
	// arrangedFor is the filter that the rows were made with.
	arrangedFor string
}

func newFindingList(a *app, title string, urgent []model.FindingVerdict) *findingList {
	none := func() []action { return nil }
	f := &findingList{title: title, urgent: urgent, nothing: "Nothing was found.", brief: text.Finding, onRows: none, onList: none}
	f.list = &list{app: a, source: f}
	return f
}

// setReport shows another report, with the cursor on the same subject.
func (f *findingList) setReport(report model.Report) {
	wanted := -1
	if id, ok := f.current(); ok {
		subject := f.report.Findings[id].Subject
		wanted = slices.IndexFunc(report.Findings, func(finding model.Finding) bool { return finding.Subject == subject })
	}
	f.report, f.subjectWidth = report, len("SUBJECT")
	for _, finding := range report.Findings {
		f.subjectWidth = max(f.subjectWidth, lipgloss.Width(shortDigests(finding.Subject)))
	}
	f.replace(f.pick(), wanted)
}

// verdicts returns those of the report, the urgent ones first.
func (f *findingList) verdicts() []model.FindingVerdict {
	return slices.SortedFunc(maps.Keys(f.report.Summary), f.compareVerdicts)
}

func (f *findingList) compareVerdicts(a, b model.FindingVerdict) int {
	rank := func(v model.FindingVerdict) uint { return uint(slices.Index(f.urgent, v)) } // -1 comes last
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

// shown names the rows that the list is limited to: a verdict, "changed", or "".
func (f *findingList) shown() model.FindingVerdict {
	choices := append([]model.FindingVerdict{""}, f.verdicts()...)
	if f.chosen != nil {
		choices = []model.FindingVerdict{"", doomed, model.FindingVerdict(model.Keep), "changed"}
	}
	return choices[f.show%len(choices)]
}

func (f *findingList) byName() bool { return f.order%2 == 1 }

func (f *findingList) arrange() {
	wanted := f.followed()
	if f.filter != "" && f.filter != f.arrangedFor {
		wanted = noRow
	}
	f.arrangedFor = f.filter
	f.replace(f.pick(), wanted)
}

func (f *findingList) pick() (rows []int) {
	q, shown, findings := parseQuery(f.filter), f.shown(), f.report.Findings
	for i, finding := range findings {
		if shown != "" && shown != finding.Verdict && (shown != "changed" || f.chosen[i] == "") {
			continue
		}
		if len(q.words) > 0 {
			words := searchable(finding)
			if !q.matches(func(word int) bool { return strings.Contains(words, q.words[word]) }) {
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

func (f *findingList) place() (title, note string) {
	note = "by verdict"
	if f.byName() {
		note = "by name"
	}
	return narrowed(f.title, f.filter, string(f.shown())), note
}

// narrowed adds to a title what the list is limited to.
func narrowed(title, filter, shown string) string {
	if filter != "" {
		title += " > /" + filter
	}
	if shown != "" {
		title += " [only " + shown + "]"
	}
	return title
}

func (f *findingList) writeAlerts(s *sheet) { f.banner(s) }

func (f *findingList) columns(width int) []column {
	verdict := len("VERDICT *")
	for v := range f.report.Summary {
		verdict = max(verdict, len(v))
	}
	return []column{{title: "VERDICT", width: verdict}, {title: "SUBJECT", width: min(f.subjectWidth, (width-verdict)*3/5)}, {title: "WHY"}}
}

func (f *findingList) row(id int) line {
	finding, verdict := f.report.Findings[id], f.verdict(f.report.Findings[id].Verdict)
	if f.chosen[id] != "" {
		verdict.text += " *"
	}
	subject := plain.of(shortDigests(finding.Subject)).keepEnd(f.columns(f.app.width)[1].width)
	return line{verdict, subject, plain.of(f.brief(finding))}
}

func (f *findingList) verdict(v model.FindingVerdict) span {
	switch {
	case v == doomed:
		return danger.of(model.VerdictDelete.String())
	case slices.Contains(f.urgent, v):
		return danger.of(string(v))
	}
	return plain.of(string(v))
}

// counts says how many findings have each verdict.
func (f *findingList) counts() (l line) {
	for _, v := range f.verdicts() {
		l = append(l, strong.of(text.Number(f.report.Summary[v])+" "), f.verdict(v), gap(gutter))
	}
	return l
}

func (f *findingList) detail(id int) []line {
	finding := f.report.Findings[id]
	s := sheet{width: f.app.width}
	s.lines = []line{{gap(margin), strong.of(shortDigests(finding.Subject)), gap(gutter), faint.of(origin(finding))}}
	s.say(plain, text.Finding(finding))
	return append(s.lines, nil)[:3]
}

func (f *findingList) empty() string {
	if f.shown() != "" {
		return noSuchRow
	}
	return f.nothing
}

func (f *findingList) opens(int) bool        { return false }
func (f *findingList) open(int)              {}
func (f *findingList) nested() bool          { return false }
func (f *findingList) up()                   {}
func (f *findingList) rowActions() []action  { return f.onRows() }
func (f *findingList) listActions() []action { return f.onList() }
