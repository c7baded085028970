package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/session/integrated"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
)

func (a *app) restoreCommand() *cobra.Command {
	var connection flags.Connection
	var confirm bool
	cmd := &cobra.Command{
		Use:   "restore JOURNAL [REF...]",
		Short: "Put back the revisions that a run removed",
		Long: `Put back the revisions that a run removed, in their old order.

That works for as long as their images exist, so it undoes --untag-only. It
names and refuses an image that is gone or that has lost a blob. With REFs it
puts back only those. After "registry" it works until that collects its garbage.

` + refHelp,
		Example: `  prune-review images --untag-only --confirm --journal run.jsonl
  prune-review restore run.jsonl --confirm
  prune-review restore run.jsonl shop/api:v2 --confirm`,
		Args: func(cmd *cobra.Command, args []string) error {
			return oneArgument("the journal whose path a confirmed run printed")(cmd, args[:min(1, len(args))])
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.restore(cmd.Context(), args[0], args[1:], &connection, confirm)
		},
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) {
		set.BoolVar(&confirm, "confirm", false, "write; without it, only list what would come back")
	})
	connection.Register(cmd)
	return cmd
}

func (a *app) restore(ctx context.Context, path string, names []string, connection *flags.Connection, confirm bool) error {
	log, err := journal.Read(path)
	if err != nil {
		return err
	}
	if _, ok := log.Cluster.Registry(); ok {
		return a.restoreRegistry(ctx, log, names, connection, confirm)
	}
	refs, err := trash.ParseRefs(names)
	if err != nil {
		return err
	}
	client, err := connection.Connect()
	if err != nil {
		return err
	}
	line := a.newMeter()
	var found *apply.Restorable
	restored := 0
	err = (&integrated.Registry{Client: client, Endpoint: connection.Registry, Tuning: a.tuning}).Restore(ctx, integrated.Restore{
		Log: log, Path: path, Refs: refs, Confirm: confirm, Progress: line.Loading(), Emit: a.printWarning,
		Checked: func(checked apply.Restorable) {
			line.Clear()
			found = &checked
			if found.Unverified != nil {
				a.warn(fmt.Sprintf("only the journals vouch for the blobs, because the registry could not: %v", advice.Add(found.Unverified)))
			}
			if !confirm {
				a.noteDryRun("restore revisions")
			}
		},
		Restored: func(removal model.Removal) {
			restored += removal.Len()
			a.printRestored(removal)
		},
	})
	line.Clear()
	if found == nil {
		return err
	}
	for _, name := range found.Dangling {
		a.note("Left out %s: its image was gone before the run.", name)
	}
	summary := "Summary: would restore %s, would refuse %d"
	if confirm {
		summary = "Summary: restored %s, refused %d"
	}
	a.say(summary, text.Count(restored, "revision"), len(found.Refused))
	return err
}

func (a *app) printRestored(removal model.Removal) {
	for _, t := range removal.Tags {
		for _, position := range t.Removed {
			a.say("Restoring %s:%s@%s", removal.Stream, t.Before.Name, t.Before.Revisions[position].Digest)
		}
	}
}
