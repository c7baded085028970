package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
)

func (a *app) trashRestoreCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "restore REF...",
		Short: "Put revisions from the trash back in their streams",
		Long: `Put revisions from the trash back in their streams.

They return in their old order, with their spec entries. A newer push stays in
front, and a stream that was deleted and made again gets nothing.

` + refHelp,
		Example: `  prune-review trash restore shop/api:v2
  prune-review trash restore '*/*' --confirm`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.restoreTrash(cmd.Context(), &f, args) },
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) {
		set.BoolVar(&f.Run.Confirm, "confirm", false, "write; without it, only list what would come back")
		flags.Output(set, &f.Run.Output, "print what comes back")
		flags.StateNamespace(set, &f.Source.StateNamespace)
	})
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) restoreTrash(ctx context.Context, f *flags.Review, args []string) error {
	if len(args) == 0 {
		return errors.New("name what to restore: a stream, a tag, a pattern or a digest, or '*/*' for everything\nlist it with `prune-review trash`")
	}
	refs, err := trash.ParseRefs(args)
	if err != nil {
		return err
	}
	s, err := a.open(f.Options)
	if err != nil {
		return err
	}
	if !f.Run.Confirm {
		a.note("Dry run enabled - no modifications will be made. Add --confirm to restore revisions")
	}
	var restored []model.Trashed
	_, err = s.RestoreTrash(ctx, apply.TrashRestoration{Select: refs.Select, Confirm: f.Run.Confirm, Restored: func(item model.Trashed) {
		if restored = append(restored, item); f.Run.Output == "" {
			a.say("Restoring %s@%s", item.OldName(), item.Digest)
		}
	}}, func(event model.Event) {
		if event.Kind == model.Warned {
			a.printWarning(event)
		}
	})
	if len(restored) == 0 {
		return err
	}
	if f.Run.Output != "" {
		err = errors.Join(err, report.WriteTrash(a.out, restored, nil, time.Now(), f.Run.Output))
	}
	if f.Run.Confirm {
		a.note("Restored %s. The same rules will remove them again: pin what must stay.", text.Count(len(restored), "revision"))
	}
	return err
}
