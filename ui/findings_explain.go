package ui

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

func (f *findingList) explain(id int) (title string, write func(*sheet)) {
	finding := f.report.Findings[id]
	return shortDigests(finding.Subject), func(s *sheet) {
		verdict := f.verdict(finding.Verdict)
		writeAnswer(s, verdict, text.Finding(finding))
		if title != finding.Subject || len(title) > s.width-12 {
			s.item(plain, finding.Subject)
		}
		if finding.Origin != nil {
			s.heading("Requested by")
			s.item(plain, origin(finding))
		}
		writeChain(s, finding.Chain)
		if len(finding.PushedTags) > 0 {
			s.heading("Tags that exist")
			s.item(plain, strings.Join(finding.PushedTags, ", "))
		}
		var rules []line
		for _, reason := range finding.Reasons {
			writeUsers(s, "Used by", reason.UsedBy)
			rules = append(rules, line{accent.of(string(reason.Rule)), plain.of(reason.Message)})
		}
		if len(rules) == 1 { // its message is the answer above
			s.skip()
			s.hang(line{gap(margin), strong.of("Rule"), gap(gutter)}, accent, string(finding.Reasons[0].Rule))
		} else if len(rules) > 1 {
			s.heading("Rules")
			s.grid("ll", rules)
		}
		if f.advise != nil {
			f.advise(s, id)
		}
	}
}

func origin(finding model.Finding) string {
	switch o := finding.Origin; {
	case o == nil:
		return ""
	case o.Object != nil:
		return strings.TrimSuffix(o.Object.String()+", "+o.Field, ", ")
	case o.Role != "":
		return o.Variable + " in role " + o.Role
	default:
		return o.Variable + o.Field
	}
}

func writeChain(s *sheet, chain []model.Hop) {
	if len(chain) > 0 {
		s.heading("How it was resolved")
	}
	for _, hop := range chain {
		s.hang(line{gap(inset), accent.of(hop.Variable).keepEnd(s.width / 2), plain.of(" = ")}, plain, hop.Value)
		if hop.Raw != hop.Value {
			s.hang(line{gap(inset), faint.of("│  ")}, plain, hop.Raw)
		}
		source := hop.Source
		if len(hop.Shadows) > 0 {
			source += ", which overrides " + strings.Join(hop.Shadows, ", ")
		}
		s.hang(line{gap(inset), faint.of("└─ ")}, faint, source)
	}
}
