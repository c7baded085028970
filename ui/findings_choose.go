package ui

import (
	"maps"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// chooser keeps the user's choices on a list of findings.
type chooser struct {
	*findingList
	set FindingChoices
	// history holds the choices after each change. Its first is never undone.
	history []map[int]model.Action
}

// newChooser makes the carried choices again, and may do so in the background.
// A name that was typed is not carried: the object may be another by now.
func newChooser(f *findingList, set FindingChoices, carried map[string]model.Action) *chooser {
	chosen := map[int]model.Action{}
	for i, finding := range set.Report().Findings {
		if choice := carried[finding.Subject]; choice == model.Keep || choice == model.Delete && !set.Locked(i) && !set.HoldsData(i) {
			chosen[i] = choice
		}
	}
	if len(chosen) > 0 {
		set.Choose(chosen)
	}
	return &chooser{findingList: f, set: set, history: []map[int]model.Action{chosen}}
}

// carry returns the choices by subject, which outlasts a reload.
func (c *chooser) carry() map[string]model.Action {
	carried := map[string]model.Action{}
	if c != nil {
		for i, choice := range c.chosen {
			carried[c.report.Findings[i].Subject] = choice
		}
	}
	return carried
}

func (c *chooser) rowActions() []action {
	return []action{{keyToggle, "keep/delete", c.onRow(c.toggle)}, {keyUndo, "", c.undo}}
}

func (c *chooser) listActions() []action {
	return []action{{keyMarkAll, "", c.markAll}, {keyReset, "", func() {
		c.change(map[int]model.Action{})
		c.app.tell("Dropped all your changes. Press u to undo.")
	}}}
}

func (c *chooser) change(chosen map[int]model.Action) {
	c.history = append(c.history, chosen)
	c.judge()
}

func (c *chooser) judge() {
	c.chosen = c.history[len(c.history)-1]
	c.set.Choose(maps.Clone(c.chosen))
	c.report, c.app.unsaved = c.set.Report(), len(c.chosen) > 0
}

func (c *chooser) undo() {
	if len(c.history) == 1 {
		c.app.tell("There is nothing to undo.")
		return
	}
	c.history = c.history[:len(c.history)-1]
	c.judge()
	c.app.tell("Undone.")
}

func (c *chooser) toggle(id int) {
	finding := c.report.Findings[id]
	switch {
	case c.chosen[id] != "":
		c.choose(id, "")
	case finding.Verdict == doomed:
		c.choose(id, model.Keep)
	case c.set.Locked(id):
		c.app.warn("It cannot be marked: %s.", findingWhy(finding))
	case c.set.HoldsData(id):
		name := finding.Subject
		if finding.Object != nil {
			name = finding.Object.Name
		}
		c.app.ask(prompt{label: "Name:", help: "Its data goes with it, and is in no backup. To mark it, type " + name, accept: func(typed string) {
			if typed == name {
				c.choose(id, model.Delete)
			} else {
				c.app.warn("That is not its name, so it stays.")
			}
		}}, "")
	default:
		c.choose(id, model.Delete)
	}
}

// choose sets one choice, or with no action drops it, and tells what followed.
func (c *chooser) choose(id int, choice model.Action) {
	before, chosen := c.report.Summary[doomed], maps.Clone(c.chosen)
	if chosen[id] = choice; choice == "" {
		delete(chosen, id)
	}
	c.change(chosen)
	did, others := "Kept", c.report.Summary[doomed]-before
	if c.report.Findings[id].Verdict == doomed {
		did = "Marked for deletion"
	}
	if others = max(others, -others) - 1; others > 0 {
		did += ", and with it " + text.Count(others, "other object")
	}
	c.app.tell("%s. Press u to undo.", did)
}

func (c *chooser) markAll() {
	before, chosen, left := c.report.Summary[doomed], maps.Clone(c.chosen), 0
	for _, id := range c.rows {
		switch {
		case c.report.Findings[id].Verdict == doomed:
		case c.set.Locked(id) || c.set.HoldsData(id):
			left++
		case chosen[id] == model.Keep:
			delete(chosen, id)
		default:
			chosen[id] = model.Delete
		}
	}
	c.change(chosen)
	message := "Marked " + text.Count(c.report.Summary[doomed]-before, "more object")
	if left > 0 {
		message += ", and left " + text.Number(left) + " locked or holding data"
	}
	c.app.tell("%s. Press u to undo.", message)
}

func (c *chooser) advise(s *sheet, id int) {
	s.skip()
	switch {
	case c.report.Findings[id].Verdict == doomed:
		s.say(plain, "To keep it, press space.")
	case c.set.Locked(id):
		s.say(plain, "It cannot be marked for deletion.")
	case c.set.HoldsData(id):
		s.say(plain, "To delete it with its data, press space and type its name.")
	default:
		s.say(plain, "To delete it anyway, press space.")
	}
}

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
	s.heading("This deletes " + text.Count(len(data)+len(goes), "object") + ", after writing a backup that can be applied again.")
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
