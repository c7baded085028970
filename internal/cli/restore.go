package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

func (a *app) restoreCommand() *cobra.Command {
	var connection connectionFlags
	var confirm bool
	cmd := &cobra.Command{
		Use:   "restore JOURNAL",
		Short: "Put back the revisions that a run removed",
		Long: `Put back the revisions that a run removed, in their old order.

That works for as long as their images exist, so it undoes --untag-only. It
names and refuses an image that is gone or that has lost a blob.`,
		Example: `  prune-review images --untag-only --confirm --journal run.jsonl
  prune-review restore run.jsonl --confirm`,
		Args: oneArgument("the journal whose path a confirmed run printed"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.restore(cmd.Context(), args[0], &connection, confirm)
		},
	}
	section(cmd, defaultSection, func(flags *pflag.FlagSet) {
		flags.BoolVar(&confirm, "confirm", false, "write; without it, only list what would come back")
	})
	connection.register(cmd)
	return cmd
}

func (a *app) restore(ctx context.Context, path string, connection *connectionFlags, confirm bool) error {
	log, err := apply.ReadLog(path)
	if err != nil {
		return err
	}
	client, err := connection.connect()
	if err != nil {
		return err
	}
	if err := requireServer(path, log.Cluster.Server, client.Cluster()); err != nil {
		return err
	}
	if !confirm {
		return a.restoreTo(ctx, nil, log, client, connection)
	}
	lock, err := takeLock(ctx, client, client.Cluster().User, func(message string) { a.note("%s", message) })
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	for _, warning := range lock.Warnings {
		a.warn(warning.Error())
	}
	// The run that held the lock may have added to the journal.
	if !input.NotAFile(path) {
		if log, err = apply.ReadLog(path); err != nil {
			return err
		}
	}
	return apply.UnderLock(ctx, lock, client, func(ctx context.Context, streams apply.Streams) error {
		return a.restoreTo(ctx, streams, log, client, connection)
	})
}

// restoreTo writes to streams. With none, it is a dry run.
func (a *app) restoreTo(ctx context.Context, streams apply.Streams, log *apply.Log, client *kube.Client, connection *connectionFlags) (err error) {
	confirm := streams != nil
	job := apply.Restoration{Log: log, Tuning: apply.DefaultTuning()}
	if job.Others, err = apply.ReadLogs(knownJournals(""), client.Cluster(), false); err != nil {
		return err
	}
	meter := a.newMeter()
	job.Snapshot, err = client.Load(ctx, kube.Scan{WorkloadsOnly: true, Progress: meter.loading()})
	if meter.clear(); err != nil {
		return err
	}
	registry, closeRegistry, unreachable := connection.registry.open(ctx, client, job.Snapshot)
	job.HasBlob = func(context.Context, model.StreamName, model.Digest) (bool, error) { return false, unreachable }
	if unreachable == nil {
		defer closeRegistry()
		job.HasBlob = registry.HasBlob
	}
	found, err := job.Check(ctx)
	if err != nil {
		return err
	}
	if found.Unverified != nil {
		a.warn(fmt.Sprintf("only the journals vouch for the blobs, because the registry could not: %v", advice.Add(found.Unverified)))
	}
	summary := "Summary: would restore %s, would refuse %d"
	if confirm {
		summary = "Summary: restored %s, refused %d"
	}
	restored := 0
	tell := func(removal model.Removal) {
		restored += removal.Len()
		for _, t := range removal.Tags {
			for _, position := range t.Removed {
				a.say("Restoring %s:%s@%s", removal.Stream, t.Before.Name, t.Before.Revisions[position].Digest)
			}
		}
	}
	if confirm {
		err = job.Write(ctx, streams, found.Removals, tell)
	} else {
		a.note("Dry run enabled - no modifications will be made. Add --confirm to restore revisions")
		for _, removal := range found.Removals {
			tell(removal)
		}
	}
	for _, name := range found.Dangling {
		a.note("Left out %s: its image was gone before the run.", name)
	}
	a.say(summary, text.Count(restored, "revision"), len(found.Refused))
	return errors.Join(append(found.Refused, err)...)
}
