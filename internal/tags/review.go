// Package tags compares the images that a deployment requests with those that
// exist. It does no I/O: what registries said is handed to it.
package tags

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// Input is what a review decides from.
type Input struct {
	Requests []model.Request
	// Pushed is what the build pushed. When it is nil, Answers holds the
	// registries' answer to each of Questions.
	Pushed  *Pushed
	Answers map[model.ImageRef]model.Answer
	Allow   []model.Allowance
	// Strict lets inferred requests fail the check.
	Strict   bool
	Warnings []string
}

// Outcome is a report, with what a pipeline needs to know of it.
type Outcome struct {
	Report model.Report
	// Failing counts the missing and unresolvable requests, and the allowances that match nothing.
	Failing int
	// Unverified counts the requests of which nothing is known.
	Unverified int
}

// Questions lists the distinct references that only their registries can answer.
func Questions(requests []model.Request) []model.ImageRef {
	var questions []model.ImageRef
	for _, request := range requests {
		if ref, known := parse(request); known == nil {
			questions = append(questions, question(ref))
		}
	}
	return seq.Distinct(questions)
}

// Review gives one finding for each request and each unused image, the worst first.
func Review(in Input) Outcome {
	var out Outcome
	var findings []model.Finding
	allow := newAllowList(in.Allow)
	for _, request := range in.Requests {
		finding := allow.excuse(findingOf(request, in.answer(request)))
		findings = append(findings, finding)
		switch {
		case request.Inferred && !in.Strict:
		case finding.Verdict == model.TagUnverified:
			out.Unverified++
		case isProblem(finding.Verdict):
			out.Failing++
		}
	}
	if in.Pushed != nil {
		findings = append(findings, in.Pushed.unused(in.Requests)...)
	}
	slices.SortStableFunc(findings, compareFindings)
	warnings, unmatched := allow.leftOver()
	out.Failing += unmatched
	out.Report = model.NewReport("Requested tags", findings, slices.Concat(in.Warnings, warnings))
	if n := out.Report.Summary[model.TagNotBuilt]; n > 0 && n == len(in.Requests) {
		out.Report.Warnings = append(out.Report.Warnings, "no request names a pushed image, so nothing was checked: is this the right list, and the right --match?")
	}
	return out
}

func (in Input) answer(request model.Request) model.Answer {
	ref, known := parse(request)
	if known != nil {
		return *known
	}
	if in.Pushed != nil {
		return in.Pushed.answer(ref)
	}
	if answer, ok := in.Answers[question(ref)]; ok {
		return answer
	}
	return model.NewAnswer(model.TagUnverified, "not-asked", "its registry was not asked")
}

func findingOf(request model.Request, answer model.Answer) model.Finding {
	const mostTags = 5
	if answer.Verdict == model.TagMissing && len(answer.Tags) > 0 {
		answer.Reason.Message += "; the image exists as " + text.Some(answer.Tags, mostTags)
	}
	finding := model.Finding{
		Subject: cmp.Or(request.Text, request.Origin.String()),
		Verdict: answer.Verdict,
		Reasons: []model.FindingReason{answer.Reason},
		RequestFacts: model.RequestFacts{
			Origin:     &request.Origin,
			Inferred:   request.Inferred,
			PushedTags: orEmpty(answer.Tags),
			Chain:      orEmpty(request.Chain),
		},
	}
	if request.Inferred {
		finding.Reasons = append(finding.Reasons, model.FindingReason{
			Rule: "inferred", Message: "inferred from a string that looks like an image, so it fails only with --strict",
		})
	}
	return finding
}

// orEmpty makes JSON show [] where it would leave the key out.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func isProblem(verdict model.FindingVerdict) bool {
	return verdict == model.TagMissing || verdict == model.TagUnresolvable || verdict == model.TagUnverified
}

// Verdicts lists every verdict, the worst first.
func Verdicts() []model.FindingVerdict {
	return []model.FindingVerdict{
		model.TagMissing, model.TagUnresolvable, model.TagUnverified,
		model.TagAllowed, model.TagUnused, model.TagNotBuilt, model.TagOK,
	}
}

func compareFindings(a, b model.Finding) int {
	order := Verdicts()
	if c := cmp.Or(slices.Index(order, a.Verdict)-slices.Index(order, b.Verdict), strings.Compare(a.Subject, b.Subject)); c != 0 || a.Origin == nil {
		return c
	}
	return strings.Compare(a.Origin.String(), b.Origin.String())
}
