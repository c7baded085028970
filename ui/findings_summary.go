package ui

import (
	"github.com/prune-review/prune-review/internal/text"
)

func (c *chooser) writeSummary(s *sheet) {
	var data, goes, kept []line
	for i, finding := range c.report.Findings {
		row := line{c.verdict(finding.Verdict), plain.of(finding.Subject)}
		if c.chosen[i] != "" {
			row[0].text += " *"
		}
		switch {
		case finding.Verdict == doomed && c.set.HoldsData(i):
			data = append(data, row)
		case finding.Verdict == doomed:
			goes = append(goes, row)
		case c.chosen[i] != "":
			kept = append(kept, row)
		}
	}
	s.heading("This deletes " + text.Count(len(data)+len(goes), "object") + ", after writing their manifests to a backup.")
	s.say(faint, "The backup does not bring back images, data, or what an object owns.")
	s.say(faint, "An object that has changed since it was read is judged again. "+wholePlan)
	for _, part := range []struct {
		title string
		rows  []line
	}{{"With their data, which no backup holds", data}, {"Objects", goes}, {"Kept by you", kept}} {
		if len(part.rows) > 0 {
			s.heading(part.title)
			s.grid("ll", part.rows)
		}
	}
}

const wholePlan = "This covers the whole plan, including rows that a filter hides."
