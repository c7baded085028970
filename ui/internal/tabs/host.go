// Package tabs is what the review of images offers to the tabs beside it.
package tabs

import (
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
)

// Host is the review of images. Its methods are for keys and for a
// screen.Update, never for work in the background.
type Host interface {
	// Review changes in place on a key. So work under App.Await may read it, and
	// work under App.Background needs a clone.
	Review() *prune.Review
	// Version grows with every change to the review: a toggle, a policy or a load.
	Version() int
	// Goal is the number of bytes to free, or 0.
	Goal() int64
	SetGoal(bytes int64)
	// Capacity is the size of the registry's storage, or 0.
	Capacity() int64
	// SetPolicy decides again in the background, with the user's changes and the
	// policy files as they are now. If that fails it warns, and does not call then.
	SetPolicy(policy model.Policy, then func())
	// Reload reads the cluster again, and comes back to the tab that is open.
	Reload()
	// ShowRevision goes to a row of the Images tab, and ShowFilter to what a filter finds there.
	ShowRevision(prune.Entry)
	ShowFilter(filter string)
	// ReviewActions are the keys that act on the whole review: x, w and r.
	ReviewActions() []keys.Action
	// AdaptCommand makes a command fit to be pasted.
	AdaptCommand(command string) string
}
