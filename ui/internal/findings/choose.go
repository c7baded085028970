package findings

import (
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// chooser keeps the user's choices on a list of findings.
type chooser struct {
	app  *screen.App
	list *List
	set  Choices
	// original holds the findings as they were before any choice.
	original []model.Finding
	// history holds the choices after each change. Its first is never undone.
	history []map[int]model.Action
}

// savedChoice is a choice that outlasts a reload, with the reasons that it overruled.
type savedChoice struct {
	choice model.Action
	why    string
}

// newChooser makes the saved choices again, and may do so in the background.
// A mark is dropped if there are new reasons, which the user has not seen, or
// if it took a typed name, since the object may be another by now.
func newChooser(a *screen.App, f *List, set Choices, before map[string]savedChoice) *chooser {
	c, chosen := &chooser{app: a, list: f, set: set, original: slices.Clone(set.Report().Findings)}, map[int]model.Action{}
	for i, finding := range c.original {
		old := before[finding.Subject]
		if old.choice == model.Keep || old.choice == model.Delete && old.why == text.Finding(finding) && !set.Locked(i) && !set.HoldsData(i) {
			chosen[i] = old.choice
		}
	}
	c.history = append(c.history, chosen)
	if len(chosen) > 0 {
		set.Choose(maps.Clone(chosen))
	}
	return c
}

// save returns the choices by subject.
func (c *chooser) save() map[string]savedChoice {
	choices := map[string]savedChoice{}
	if c != nil {
		for i, choice := range c.list.chosen {
			choices[c.original[i].Subject] = savedChoice{choice, text.Finding(c.original[i])}
		}
	}
	return choices
}

func (c *chooser) rowActions() []keys.Action {
	return []keys.Action{keys.Toggle.Does("keep/delete", c.list.View.OnRow(c.toggle)), keys.Undo.Does("", c.undo)}
}

func (c *chooser) listActions() []keys.Action {
	return []keys.Action{keys.MarkAll.Does("", func() { c.markRows(c.list.View.Rows) }), keys.Reset.Does("", func() {
		c.change(map[int]model.Action{})
		c.app.Tell("Dropped all your changes. %s", screen.UndoHint)
	})}
}

func (c *chooser) change(chosen map[int]model.Action) {
	c.history = append(c.history, chosen)
	c.judge()
}

func (c *chooser) judge() {
	c.list.chosen = c.history[len(c.history)-1]
	c.set.Choose(maps.Clone(c.list.chosen))
	c.list.report, c.app.Unsaved = c.set.Report(), len(c.list.chosen) > 0
}

func (c *chooser) undo() {
	if len(c.history) == 1 {
		c.app.Tell("There is nothing to undo.")
		return
	}
	c.history = c.history[:len(c.history)-1]
	c.judge()
	c.app.Tell("Undone.")
}

func (c *chooser) toggle(id int) {
	finding := c.list.report.Findings[id]
	switch {
	case c.list.chosen[id] != "":
		c.choose(id, "")
	case finding.Verdict == verdictDelete:
		c.choose(id, model.Keep)
	case c.set.Locked(id):
		c.app.Warn("It cannot be marked: %s.", text.Finding(finding))
	case c.set.HoldsData(id):
		name := finding.Subject
		if finding.Object != nil {
			name = finding.Object.Name
		}
		c.app.Ask(screen.Prompt{Label: "Name:", Help: "Its data is deleted with it, and is in no backup. To mark it, type " + name, Accept: func(typed string) {
			if typed == name {
				c.choose(id, model.Delete)
			} else {
				c.app.Warn("That is not its name, so it is kept.")
			}
		}}, "")
	default:
		c.choose(id, model.Delete)
	}
}

// choose sets one choice, or drops it if it is empty, and tells the user the effect.
func (c *chooser) choose(id int, choice model.Action) {
	before, chosen := c.list.report.Summary[verdictDelete], maps.Clone(c.list.chosen)
	chosen[id] = choice
	if choice == "" {
		delete(chosen, id)
	}
	c.change(chosen)
	did, others := "Kept", c.list.report.Summary[verdictDelete]-before
	if c.list.report.Findings[id].Verdict == verdictDelete {
		did = "Marked for deletion"
	}
	others = max(others, -others) - 1
	if others > 0 {
		did += ", and with it " + text.Count(others, "other object")
	}
	c.app.Tell("%s. %s", did, screen.UndoHint)
}

func (c *chooser) keepRows(ids []int) {
	before, chosen := c.list.report.Summary[verdictDelete], maps.Clone(c.list.chosen)
	for _, id := range ids {
		if c.original[id].Verdict == verdictDelete {
			chosen[id] = model.Keep
		} else if chosen[id] == model.Delete {
			delete(chosen, id)
		}
	}
	c.change(chosen)
	c.app.Tell("Kept %s. %s", text.Count(before-c.list.report.Summary[verdictDelete], "more object"), screen.UndoHint)
}

func (c *chooser) markRows(ids []int) {
	before, chosen, left := c.list.report.Summary[verdictDelete], maps.Clone(c.list.chosen), 0
	for _, id := range ids {
		switch {
		case c.list.report.Findings[id].Verdict == verdictDelete:
		case c.set.Locked(id) || c.set.HoldsData(id):
			left++
		case chosen[id] == model.Keep:
			delete(chosen, id)
		default:
			chosen[id] = model.Delete
		}
	}
	c.change(chosen)
	message := "Marked " + text.Count(c.list.report.Summary[verdictDelete]-before, "more object")
	if left > 0 {
		message += ", and left " + text.Number(left) + " locked or holding data"
	}
	c.app.Tell("%s. %s", message, screen.UndoHint)
}

func (c *chooser) advise(s *layout.Block, id int) {
	s.BlankLine()
	switch {
	case c.list.report.Findings[id].Verdict == verdictDelete:
		s.Paragraph(layout.Plain, "To keep it, press space.")
	case c.set.Locked(id):
		s.Paragraph(layout.Plain, "It cannot be marked for deletion.")
	case c.set.HoldsData(id):
		s.Paragraph(layout.Plain, "To delete it with its data, press space and type its name.")
	default:
		s.Paragraph(layout.Plain, "To delete it anyway, press space.")
	}
}
