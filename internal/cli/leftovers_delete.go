package cli

import (
	"context"
	"os"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

func (a *app) deleteLeftovers(ctx context.Context, f *leftoversFlags, review *upgrade.Review) error {
	printer := *a
	if f.output != "" { // standard output is the report's alone
		printer.out = a.errOut
	}
	deleted := 0
	result, err := f.delete(ctx, review, func(event model.Event) {
		deleted += printer.printObjectEvent(event)
	})
	printer.printObjectsDeleted(deleted, result)
	return err
}

// printObjectEvent returns how many objects the event deleted.
func (a *app) printObjectEvent(event model.Event) (deleted int) {
	switch event.Kind {
	case model.Deleted:
		a.say("Deleted %s", event.Subject)
		return event.Count
	case model.Spared:
		a.say("Spared %s: %s", event.Subject, event.Reason.Detail)
	case model.Failed:
		a.note("error: %s: %v", event.Subject, advice.Add(event.Err))
	case model.Warned:
		a.warn(event.Err.Error())
	default:
	}
	return 0
}

func (a *app) printObjectsDeleted(count int, results ...model.Result) {
	a.say("Summary: deleted %s", text.Count(count, "object"))
	for _, result := range results {
		if result.Journal != "" {
			a.note("Backup: %s (`oc apply -f %s` creates the objects again, without their images, data or what they owned)", result.Journal, text.ShellWord(result.Journal))
		}
	}
}

func (f *leftoversFlags) delete(ctx context.Context, review *upgrade.Review, emit func(model.Event)) (model.Result, error) {
	result, err := review.Delete(ctx, f.backupPath, f.wait, emit)
	return result, advice.Add(err)
}

func (f *leftoversFlags) backupPath() (string, error) {
	const ending = "-leftovers.yaml"
	if f.backup == "" {
		return newStateFile(f.sides.Client.Cluster(), ending)
	}
	if info, err := os.Stat(f.backup); err == nil && info.IsDir() {
		return newFileIn(f.backup, f.sides.Client.Cluster(), ending), nil
	}
	return f.backup, nil
}
