package model

// Report is the outcome of an audit, or of a review of leftovers or tags.
type Report struct {
	// Title heads a report made for people, as in "Leftovers of the upgrade".
	Title string `json:"-"`
	// Summary counts the findings by verdict.
	Summary  map[FindingVerdict]int `json:"summary"`
	Findings []Finding              `json:"findings"`
	Warnings []string               `json:"warnings"`
	Pruner   *ScheduledPruner       `json:"pruner,omitempty"` // audit only
	// Held counts the revisions that the holds of protect name; audit only.
	Held int `json:"held,omitzero"`
	ReportSources
}

// NewReport counts the findings. No list in it is nil, so none is written as null.
func NewReport(title string, findings []Finding, warnings []string) Report {
	report := Report{
		Title:    title,
		Summary:  map[FindingVerdict]int{},
		Findings: append([]Finding{}, findings...),
		Warnings: append([]string{}, warnings...),
	}
	for _, finding := range findings {
		report.Summary[finding.Verdict]++
	}
	return report
}

// FindingVerdict is the word for a finding. Each review has its own set.
type FindingVerdict string

// The verdicts of an audit.
const (
	AtRisk  FindingVerdict = "at-risk"
	Broken  FindingVerdict = "broken"
	Invalid FindingVerdict = "invalid"
)

// Finding is one row of a report.
type Finding struct {
	Subject string          `json:"subject"`
	Verdict FindingVerdict  `json:"verdict"`
	Reasons []FindingReason `json:"reasons"`
	Object  *ObjectID       `json:"object,omitempty"` // leftovers only
	RequestFacts
}

// FindingReason is one ground for a finding's verdict.
type FindingReason struct {
	Rule    Rule    `json:"rule"`
	Message string  `json:"message"`
	UsedBy  []Usage `json:"usedBy,omitempty"`
	// UsedByTotal is the length of the whole list, where UsedBy is only its start.
	UsedByTotal int `json:"usedByTotal,omitzero"`
}
