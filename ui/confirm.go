package ui

import (
	"slices"
	"time"
)

// readingTime is how long the summary must be on the screen before a y counts.
const readingTime = 500 * time.Millisecond

// confirmation is the view of what a plan does, where one key carries it out.
type confirmation struct {
	page
	app   *app
	shown time.Time
	// obstacles says why the plan cannot be carried out now.
	obstacles func() []string
	start     func()
}

// newConfirmation lays the summary out, and may do so in the background.
func newConfirmation(a *app, width int, summary func(*sheet)) *confirmation {
	c := &confirmation{app: a}
	c.fixed = summary
	c.layOut(width)
	return c
}

func (c *confirmation) open(obstacles func() []string, start func(), keys ...action) {
	c.shown, c.start, c.keys = c.app.clock.now(), start, keys
	c.obstacles = func() []string {
		if c.app.readOnly != "" {
			return []string{"This review is read-only: " + c.app.readOnly + "."}
		}
		return obstacles()
	}
	c.live = func(s *sheet) {
		for _, obstacle := range c.obstacles() {
			s.skip()
			s.flag(danger, obstacle)
		}
	}
	c.app.push(c)
}

func (c *confirmation) caption() (title, note string, footer []line) {
	if len(c.obstacles()) > 0 {
		return "The whole plan", "cannot delete", nil
	}
	return "Delete from " + c.app.clusterName() + "?", "", nil
}

func (c *confirmation) actions() []action {
	hint := "delete now"
	if len(c.obstacles()) > 0 {
		hint = ""
	}
	return slices.Concat([]action{{keyConfirm, hint, c.confirm}}, c.page.actions(), []action{c.app.back()})
}

// confirm takes only a y that a person typed, alone, at this screen. Whether it
// is the first letter of a paste shows only a moment later.
func (c *confirmation) confirm() {
	a := c.app
	const bunched = "That y came with other keys, so nothing was deleted. Press y on its own."
	switch {
	case len(c.obstacles()) > 0:
		c.top = 0
		a.warn("Nothing was deleted: see the reason at the top.")
	case a.clock.now().Sub(c.shown) < readingTime:
		a.warn("That y came too soon, so nothing was deleted. Read the plan, then press y.")
	case a.current.bunched:
		a.warn(bunched)
	default:
		received := a.received
		a.after(typingGap, func() {
			if a.received == received && len(c.obstacles()) == 0 {
				c.start()
			} else if a.top() == c {
				a.warn(bunched)
			}
		})
	}
}
