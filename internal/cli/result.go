package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// printResult says what a run did. Its last line on summary is oc's.
func (a *app) printResult(result model.Result, measured bool, summary io.Writer) {
	a.printSpared(result.Spared)
	for _, event := range result.Warned {
		a.printWarning(event)
	}
	for _, event := range result.Failed {
		a.note("%v", advice.Add(event.Err))
	}
	if result.Journal == "" {
		return
	}
	if result.Counts.Blobs > 0 {
		a.note("Freed %s.", text.FreedSize(result.Counts.Bytes, measured))
	}
	a.printTrashed(result)
	a.note("Journal: %s", result.Journal)
	switch {
	case result.Registry != nil && result.Counts.Revisions+result.Counts.Images > 0:
		a.note("Up to %s can now be freed. %s", text.Size(result.Counts.Bytes), text.Reclaim(*result.Registry))
		a.note("%s:\n  prune-review restore %s --confirm", text.Undo(*result.Registry), text.ShellWord(result.Journal))
	case result.RestartOwed():
		a.note("%s", strings.Join(append([]string{text.Restart(result)}, result.RestartCommands...), "\n  "))
	case result.Counts.Blobs > 0:
		a.note("%s", text.Restart(result))
	case result.Counts.Revisions > 0 && result.Counts.Images == 0 && result.Trashed == 0:
		a.note("To undo it, until the next prune deletes the images:\n  prune-review restore %s --confirm", text.ShellWord(result.Journal))
	}
	_, _ = fmt.Fprintln(summary, text.Summary(result.Counts))
}

func (a *app) printSpared(events []model.Event) {
	for _, event := range events {
		a.note("Spared %s: %s", event.Subject, text.Reason(event.Reason))
	}
}

func (a *app) printBytes(review *prune.Review, measured bool, goal int64) {
	plan := review.Summary()
	if review.Len() == 0 {
		holder := "cluster"
		if review.Snapshot().Registry != nil {
			holder = "registry"
		}
		a.note("The %s has no images.", holder)
		return
	}
	a.note("The plan frees %s of %s, and removes %s of %s.", text.FreedSize(plan.FreedBytes, measured), text.Size(plan.StoredBytes),
		text.Number(plan.DeleteRevisions), text.Count(plan.Revisions, "revision"))
	registry := review.Snapshot().Registry
	if registry != nil && plan.FreedBytes > 0 {
		a.note("%s", text.Reclaim(registry.Capabilities))
	}
	a.printTrashPlan(review)
	if plan.ImportedBytes > 0 {
		a.note("Imported images free up to %s more, if they were pulled through.", text.Size(plan.ImportedBytes))
	}
	switch short := goal - plan.FreedBytes; {
	case goal == 0:
	case short > 0:
		a.note("That is %s short of the goal of %s. What is kept:", text.Size(short), text.Size(goal))
		for _, kept := range review.KeptBytes() {
			a.note("  %10s  %s", text.Size(kept.Bytes), text.Label(kept.Rule))
		}
		if registry == nil {
			a.note("Blobs that no image records are not counted: `prune-review storage` finds them.")
		}
	default:
		a.note("That reaches the goal of %s.", text.Size(goal))
	}
}

func (a *app) printReasons(review *prune.Review) {
	for e := range prune.Entry(review.Len()) {
		row := review.Row(e)
		a.note("%s %s %s: %s", row.Verdict, text.Revision(row.Stream, row.Tag, row.Position, row.Digest), row.Digest, text.Why(review.Reasons(e)))
	}
}

// printWarning prints an event of the kind model.Warned.
func (a *app) printWarning(event model.Event) {
	if notice, ok := errors.AsType[session.Notice](event.Err); ok {
		a.note("%s", notice)
	} else {
		a.warn(advice.Add(event.Err).Error())
	}
}

// printTrashPlan tells what a plan with a trash does with the bytes that it frees.
func (a *app) printTrashPlan(review *prune.Review) {
	if age := review.Policy().Trash; age > 0 {
		now := review.Work().Counts().Bytes
		a.note("With the trash, %s of that is freed after %s, and %s now.", text.Size(review.Summary().FreedBytes-now), age, text.Size(now))
	}
}

func (a *app) printTrashed(result model.Result) {
	if result.Trashed > 0 {
		a.note("%s To take something back:\n  prune-review trash restore NAMESPACE/STREAM:TAG --confirm", text.Trashed(result))
	}
}
