package findings

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (f *List) Explain(id int) (title string, write func(*layout.Block)) {
	finding := f.report.Findings[id]
	return text.ShortDigests(finding.Subject), func(s *layout.Block) {
		verdict := f.verdictOf(id)
		screen.WriteVerdict(s, verdict, text.Finding(finding))
		if title != finding.Subject || len(title) > s.Width-12 {
			s.Item(layout.Plain, finding.Subject)
		}
		if finding.Origin != nil {
			s.Heading("Requested by")
			s.Item(layout.Plain, origin(finding))
		}
		if f.Fix != nil {
			f.Fix(s, finding)
		}
		writeChain(s, finding.Chain)
		if len(finding.PushedTags) > 0 {
			s.Heading("Tags that exist")
			s.Item(layout.Plain, strings.Join(finding.PushedTags, ", "))
		}
		var rules []layout.Line
		for _, reason := range finding.Reasons {
			screen.WriteUsers(s, "Used by", reason.UsedBy)
			rules = append(rules, layout.Line{layout.Accent.Of(string(reason.Rule)), layout.Plain.Of(reason.Message)})
		}
		if len(rules) == 1 { // its message is the answer above
			s.BlankLine()
			s.Labelled(layout.Strong.Of("Rule"), layout.Accent, string(finding.Reasons[0].Rule))
		} else {
			s.Section("Rules", "ll", rules)
		}
		if f.chooser != nil {
			f.chooser.advise(s, id)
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

func writeChain(s *layout.Block, chain []model.Hop) {
	if len(chain) > 0 {
		s.Heading("How it was resolved")
	}
	for _, hop := range chain {
		s.Hanging(layout.Line{layout.Gap(layout.Inset), layout.Accent.Of(hop.Variable).CutMiddle(s.Width / 2), layout.Plain.Of(" = ")}, layout.Plain, hop.Value)
		if hop.Raw != hop.Value {
			s.Hanging(layout.Line{layout.Gap(layout.Inset), layout.Faint.Of("│  ")}, layout.Plain, hop.Raw)
		}
		source := hop.Source
		if len(hop.Shadows) > 0 {
			source += ", which overrides " + strings.Join(hop.Shadows, ", ")
		}
		s.Hanging(layout.Line{layout.Gap(layout.Inset), layout.Faint.Of("└─ ")}, layout.Faint, source)
	}
}
