package screen

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// ReadingTime is how long the summary must be on the screen before a y counts.
const ReadingTime = 500 * time.Millisecond

const WholePlan = "This covers the whole plan, including rows that a filter hides."

// Confirmation is the view of what a plan does, where one key carries it out.
type Confirmation struct {
	Page
	// PutBack, if it is set, is offered on y while an obstacle stops the deletion.
	PutBack func()
	// ToTrash is set if y moves to the trash.
	ToTrash bool
	// Other, if it is set, is a second way to carry the plan out, under the same guards.
	Other *Choice
	app   *App
	shown time.Time
	// obstacles says why the plan cannot be carried out now.
	obstacles func() []string
	start     func()
}

// Choice is a key that carries a plan out.
type Choice struct {
	Key   keys.Key
	Hint  string
	Start func()
}

// NewConfirmation lays the summary out, and may do so in the background.
func NewConfirmation(a *App, width int, summary func(*layout.Block)) *Confirmation {
	c := &Confirmation{app: a}
	c.Fixed = summary
	c.layOut(width)
	return c
}

func (c *Confirmation) Open(obstacles func() []string, start func(), more ...keys.Action) {
	c.shown, c.start, c.Keys = c.app.Clock.Now(), start, more
	c.obstacles = func() []string {
		if c.app.ReadOnly != "" {
			return []string{"This review is read-only: " + c.app.ReadOnly + "."}
		}
		return obstacles()
	}
	c.Live = func(s *layout.Block) {
		for _, obstacle := range c.obstacles() {
			s.BlankLine()
			s.Alert(layout.Danger, obstacle)
		}
	}
	c.app.Push(c)
}

func (c *Confirmation) Caption() (title, note string, footer []layout.Line) {
	if len(c.obstacles()) > 0 {
		return "The whole plan", "cannot delete", nil
	}
	if c.ToTrash {
		return "Move to the trash of " + c.app.clusterName() + "?", "", nil
	}
	return "Delete from " + c.app.clusterName() + "?", "", nil
}

// offer returns what y does now, and its hint. Both are zero if y does nothing.
func (c *Confirmation) offer() (hint string, start func()) {
	switch {
	case len(c.obstacles()) == 0 && c.ToTrash:
		return "move to the trash", c.start
	case len(c.obstacles()) == 0:
		return "delete now", c.start
	case c.PutBack != nil && c.app.ReadOnly == "":
		return "put back only", c.PutBack
	}
	return "", nil
}

// otherOffer is offer for the second key.
func (c *Confirmation) otherOffer() (hint string, start func()) {
	if len(c.obstacles()) > 0 {
		return "", nil
	}
	return c.Other.Hint, c.Other.Start
}

func (c *Confirmation) Actions() []keys.Action {
	action := func(key keys.Key, offer func() (string, func())) keys.Action {
		hint, _ := offer()
		return key.Does(hint, func() { c.confirm(key.Name(), offer) })
	}
	choices := []keys.Action{action(keys.Confirm, c.offer)}
	if c.Other != nil {
		choices = slices.Insert(choices, 0, action(c.Other.Key, c.otherOffer))
	}
	return slices.Concat(choices, c.Page.Actions(), []keys.Action{c.app.Back()})
}

// confirm accepts only a key that was typed on its own at this screen. It waits a
// moment before it acts, because the key may be the first letter of a paste.
func (c *Confirmation) confirm(key string, offer func() (string, func())) {
	a := c.app
	const notAlone = "That %s came with other keys, so nothing was deleted. Press %[1]s on its own."
	offered, start := offer()
	switch {
	case start == nil:
		c.top = 0
		a.Warn("Nothing was deleted: see the reason at the top.")
	case a.Clock.Now().Sub(c.shown) < ReadingTime:
		a.Warn("That %s came too soon, so nothing was deleted. Read the plan, then press %[1]s.", key)
	case a.current.inBurst:
		a.Warn(notAlone, key)
	default:
		received := a.received
		a.after(TypingGap, func() {
			stillOffered, _ := offer()
			if a.received == received && stillOffered == offered {
				start()
			} else if a.top() == c {
				a.Warn(notAlone, key)
			}
		})
	}
}
