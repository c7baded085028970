package ui

import (
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// chooser keeps the user's choices on a list of findings.
type chooser struct {
	*findingList
	set FindingChoices
	// untouched holds the findings as they were before any choice.
	untouched []model.Finding
	// history holds the choices after each change. Its first is never undone.
	history []map[int]model.Action
}

// carried is a choice that outlasts a reload, with the reasons that it overruled.
type carried struct {
	choice model.Action
	why    string
}

// newChooser makes the carried choices again, and may do so in the background.
// A mark is dropped if there are new reasons, which the user has not seen, or
// if it took a typed name, since the object may be another by now.
func newChooser(f *findingList, set FindingChoices, before map[string]carried) *chooser {
	c, chosen := &chooser{findingList: f, set: set, untouched: slices.Clone(set.Report().Findings)}, map[int]model.Action{}
	for i, finding := range c.untouched {
		old := before[finding.Subject]
		if old.choice == model.Keep || old.choice == model.Delete && old.why == text.Finding(finding) && !set.Locked(i) && !set.HoldsData(i) {
			chosen[i] = old.choice
		}
	}
	if c.history = append(c.history, chosen); len(chosen) > 0 {
		set.Choose(maps.Clone(chosen))
	}
	return c
}

// carry returns the choices by subject.
func (c *chooser) carry() map[string]carried {
	choices := map[string]carried{}
	if c != nil {
		for i, choice := range c.chosen {
			choices[c.untouched[i].Subject] = carried{choice, text.Finding(c.untouched[i])}
		}
	}
	return choices
}

func (c *chooser) rowActions() []action {
	return []action{{keyToggle, "keep/delete", c.onRow(c.toggle)}, {keyUndo, "", c.undo}}
}

func (c *chooser) listActions() []action {
	return []action{{keyMarkAll, "", c.markAll}, {keyReset, "", func() {
		c.change(map[int]model.Action{})
		c.app.tell("Dropped all your changes. %s", undoHint)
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
		c.app.warn("It cannot be marked: %s.", text.Finding(finding))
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
	c.app.tell("%s. %s", did, undoHint)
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
	c.app.tell("%s. %s", message, undoHint)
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
