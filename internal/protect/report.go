package protect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// The verdicts of a plan's report.
const (
	Added    model.FindingVerdict = "hold"
	Held     model.FindingVerdict = "held"
	Released model.FindingVerdict = "release"
)

// Report has a finding for each revision that is held, before or after.
func (p *Plan) Report() model.Report {
	type revision struct {
		before, after bool
		reasons       []model.FindingReason
	}
	revisions := map[string]*revision{}
	note := func(image string, before, after bool, message string) {
		_, subject, _ := strings.Cut(image, "/")
		if revisions[subject] == nil {
			revisions[subject] = &revision{}
		}
		r := revisions[subject]
		r.before, r.after = r.before || before, r.after || after
		r.reasons = append(r.reasons, model.FindingReason{Rule: "source", Message: message})
	}
	for _, key := range slices.Sorted(maps.Keys(p.sources)) {
		plan := p.sources[key]
		for image := range plan.after {
			note(image, plan.before[image], true, "for "+plan.source.String())
		}
		for image := range plan.before {
			if !plan.after[image] {
				note(image, true, false, "no longer for "+plan.source.String())
			}
		}
	}
	for _, hold := range p.old {
		if hold.Damage != nil {
			for _, image := range hold.Images {
				note(image, true, p.isDamaged(hold.Hold), "in the damaged hold "+hold.Name)
			}
		}
	}
	var findings []model.Finding
	for _, subject := range slices.Sorted(maps.Keys(revisions)) {
		r, verdict := revisions[subject], Held
		if !r.before {
			verdict = Added
		} else if !r.after {
			verdict = Released
		}
		findings = append(findings, model.Finding{Subject: subject, Verdict: verdict, Reasons: r.reasons})
	}
	return model.NewReport("Holds", findings, p.warnings())
}

// Summary sums a plan's report up in one sentence.
func Summary(report model.Report, written bool) string {
	format := "protect would hold %s against the ImagePruner: %s new, and %s released."
	if written {
		format = "protect holds %s against the ImagePruner: %s new, and %s released."
	}
	counts := report.Summary
	return fmt.Sprintf(format, text.Count(counts[Added]+counts[Held], "revision"), text.Number(counts[Added]), text.Number(counts[Released]))
}

func (p *Plan) warnings() (warnings []string) {
	for _, key := range slices.Sorted(maps.Keys(p.sources)) {
		if plan := p.sources[key]; plan.kept {
			unread := p.reading.unread(plan.source)
			warnings = append(warnings, fmt.Sprintf("the hold on %s stays, because this run did not read %s; if that is gone for good, run `prune-review protect --release %s`",
				text.Count(len(plan.before), "revision"), unread.describe(), text.ShellWord(unread[0].releaseName())))
		}
	}
	if p.untagged > 0 {
		warnings = append(warnings, fmt.Sprintf("no hold can protect %s that no stream lists: see `prune-review audit`", text.Count(p.untagged, "needed image")))
	}
	return warnings
}

// releaseName is a name by which Release finds the input.
func (i Input) releaseName() string {
	switch {
	case i.Server != "":
		return i.Server
	case i.Name != "":
		return i.Name
	}
	return string(i.Type)
}

// neededUntagged counts the needed images that oc deletes whatever names them.
func neededUntagged(review *prune.Review) (count int) {
	for e := range prune.Entry(review.Len()) {
		if row := review.Row(e); row.Tag == "" && row.Verdict != model.VerdictKeep && row.Verdict != model.VerdictDelete {
			count++
		}
	}
	return count
}
