package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/text"
)

func (a *app) snapshotCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "snapshot FILE",
		Short: "Save what a review reads, to review it offline",
		Long: `Save what a review reads, to review it offline with --from.

The file holds streams, images and the references to them. It holds no Secret,
no token, and of an env value only an image that it names.`,
		Example: "  prune-review snapshot prod.snapshot\n  prune-review --from prod.snapshot",
		Args:    oneArgument("the file to write, or - for standard output"),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.snapshot(cmd.Context(), &f, args[0]) },
	}
	f.Source.Register(cmd, true)
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) snapshot(ctx context.Context, f *flags.Review, path string) error {
	_, review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	snapshot := review.Relevant()
	write := func(w io.Writer) error { return files.WriteSnapshot(w, snapshot) }
	if path == "-" {
		err = write(a.out)
	} else {
		err = files.Write(path, write)
	}
	if err != nil {
		return err
	}
	a.warn(snapshot.Warnings...)
	a.note("Saved %s, %s and %s.", text.Count(len(snapshot.Streams), "stream"), text.Count(len(snapshot.Images), "image"),
		text.Count(len(snapshot.References), "reference"))
	return session.RequireComplete(snapshot)
}
