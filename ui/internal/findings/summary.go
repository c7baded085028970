package findings

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (c *chooser) writeSummary(s *layout.Block) {
	var data, deleted, kept []layout.Line
	for i, finding := range c.list.report.Findings {
		row := layout.Line{c.list.verdict(finding.Verdict), layout.Plain.Of(finding.Subject)}
		if c.list.chosen[i] != "" {
			row[0].Text += " *"
		}
		switch {
		case finding.Verdict == verdictDelete && c.set.HoldsData(i):
			data = append(data, row)
		case finding.Verdict == verdictDelete:
			deleted = append(deleted, row)
		case c.list.chosen[i] != "":
			kept = append(kept, row)
		}
	}
	s.Heading("This deletes " + text.Count(len(data)+len(deleted), "object") + ", after writing their manifests to a backup.")
	s.Paragraph(layout.Faint, "The backup does not bring back images, data, or what an object owns.")
	s.Paragraph(layout.Faint, "An object that has changed since it was read is judged again. "+screen.WholePlan)
	s.Section("With their data, which no backup holds", "ll", data)
	s.Section("Objects", "ll", deleted)
	s.Section("Kept by you", "ll", kept)
}
