package tags

import (
	"cmp"
	"fmt"
	"path"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// allowList remembers which of its entries were of use.
type allowList []allowance

type allowance struct {
	model.Allowance
	matched, needed bool
}

func newAllowList(entries []model.Allowance) allowList {
	return seq.MapSlice(entries, func(entry model.Allowance) allowance { return allowance{Allowance: entry} })
}

// excuse turns a problem that an entry matches into "allowed". It keeps the problem's reason.
func (l allowList) excuse(finding model.Finding) model.Finding {
	problem := isProblem(finding.Verdict)
	var excuses []model.FindingReason
	for i := range l {
		entry := &l[i]
		if !entry.matches(finding) {
			continue
		}
		entry.matched = true
		if problem {
			entry.needed = true
			finding.Verdict = model.TagAllowed
			excuses = append(excuses, model.FindingReason{Rule: "allow", Message: fmt.Sprintf("%s (%s)", entry.Reason, entry.Source)})
		}
	}
	finding.Reasons = append(excuses, finding.Reasons...)
	return finding
}

func (a *allowance) matches(finding model.Finding) bool {
	return (a.Ref == "" || glob(a.Ref, finding.Subject) || glob(a.Ref, lastSegment(finding.Subject))) &&
		(a.Variable == "" || glob(a.Variable, finding.Origin.Variable))
}

func glob(pattern, text string) bool {
	ok, err := path.Match(pattern, text)
	return text != "" && (pattern == text || ok && err == nil)
}

// leftOver warns of each entry that excused nothing, and counts those that matched no request at all.
func (l allowList) leftOver() (warnings []string, unmatched int) {
	for _, entry := range l {
		name := cmp.Or(entry.Ref, entry.Variable)
		switch {
		case !entry.matched:
			unmatched++
			warnings = append(warnings, fmt.Sprintf("%s: the allow entry %s matches no request, which fails the check: correct it or remove it", entry.Source, name))
		case !entry.needed:
			warnings = append(warnings, fmt.Sprintf("%s: the allow entry %s is not needed: what it matches passes without it", entry.Source, name))
		}
	}
	return warnings, unmatched
}
