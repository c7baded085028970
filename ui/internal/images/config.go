// Package images holds the views of a review of images, one a file.
package images

import (
	"context"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/freemore"
	"github.com/prune-review/prune-review/ui/internal/historytab"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/storagetab"
	"github.com/prune-review/prune-review/ui/internal/trashtab"
)

// Config is what the review of images needs. Only Cluster and Load are
// required: a key whose function is nil says that it is not available.
// The progress and emit functions may be called from many goroutines.
type Config struct {
	Cluster model.Cluster
	// ReadOnly says why nothing can be deleted, as in "--read-only is set", or is empty.
	ReadOnly string
	// Goal is the number of bytes that the user wants to free, or 0.
	Goal int64
	// GoalPercent stands in for Goal: it is how full the registry may be. It needs Capacity.
	GoalPercent float64
	// Capacity returns the size of the registry's storage, or 0. It is called only after Load.
	Capacity func() int64
	// Policy saves rules and removes pins, for the Free more tab. With FreeMoreFirst the screen opens there.
	Policy        freemore.Backend
	FreeMoreFirst bool
	// Mouse asks for the wheel and clicks.
	Mouse bool
	// Contexts lets the user leave for another cluster.
	Contexts *screen.Contexts
	// YAML reads an Image or an ImageStream.
	YAML func(context.Context, model.ObjectID) ([]byte, error)
	// Cached returns the review of an earlier snapshot, or nil, and sends no request. That
	// can be browsed while Load runs, which must leave it unchanged. Until Load has
	// succeeded, only YAML, Redecide, Contexts and the reading of Policy are used besides.
	Cached func(ctx context.Context) *prune.Review
	// Load reads the cluster and decides.
	Load func(ctx context.Context, progress func(model.KindStatus)) (*prune.Review, error)
	// Reload catches up with the cluster.
	Reload func(ctx context.Context, previous *model.Snapshot, progress func(model.KindStatus)) (*model.Snapshot, error)
	// Redecide applies the policy files as they are now, after each Reload and
	// each change of policy. It must leave its argument unchanged.
	Redecide func(*prune.Review) (*prune.Review, error)
	// Skip accepts the risk of leaving a kind unread, from the next Reload on.
	Skip func(resource string)
	// CheckRegistry runs in the background after each load. Its failure stops
	// deleting, and not browsing.
	CheckRegistry func(context.Context, *model.Snapshot) error
	// Obstacles returns what stops the review from being carried out, worded for the
	// user. It runs in the background before each confirmation, and must leave its
	// argument unchanged. If it is nil, a kind that could not be read stops deleting.
	Obstacles func(*prune.Review) []error
	// Refuse says why a plan may not be carried out, or returns nil.
	Refuse func(model.Summary) error
	// AdaptCommands makes the commands that a message has in backticks fit to be pasted.
	AdaptCommands func(message string) string
	// Unfinished reports whether an earlier run was cut short. Delete then has work
	// to do, even for an empty plan.
	Unfinished func() bool
	// Recover only puts back what an unfinished run removed and is needed. It is
	// offered in place of Delete while something stops the deletion.
	Recover func(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error)
	// Pin saves a pin, and returns the file that holds it.
	Pin func(model.Pin) (file string, err error)
	// PinOnStream, if set, is offered beside Pin. It saves a pin on its stream, where Reload finds it.
	PinOnStream func(context.Context, model.Pin) error
	// WritePlan saves the plan, in the format that the path's extension names.
	WritePlan func(path string, plan model.Plan) error
	// Delete carries out a review, which is its own to change.
	Delete func(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error)
	// Trash restores from the trash, for the Trash tab. If it is set, t on the
	// confirmation hands Delete a review whose policy has a trash.
	Trash trashtab.Backend
	// History reads past runs, for the History tab.
	History historytab.Backend
	// Storage lists the registry's storage and deletes its orphans, for the Storage tab.
	Storage storagetab.Backend
}

// adapt makes the commands in a message fit to be pasted.
func (r *reviewer) adapt(message string) string {
	if r.config.AdaptCommands == nil {
		return message
	}
	return r.config.AdaptCommands(message)
}

func (r *reviewer) redecide(review *prune.Review) (*prune.Review, error) {
	if r.config.Redecide == nil {
		return review, nil
	}
	return r.config.Redecide(review)
}
