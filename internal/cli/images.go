package cli

import (
	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
)

func (a *app) imagesCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "images",
		Short: "Review tag revisions, and delete those that nothing needs",
		Long: `Review tag revisions, and delete those that nothing needs.

On a terminal it opens the review screen. With -o, --confirm or no terminal it
runs headless, and without --confirm that is a dry run. Every flag of
"oc adm prune images" works as it does there.`,
		Example: `  prune-review images --goal 200Gi
  prune-review images --prune-tags 'commit-*' --keep-tags 10 -o html > plan.html
  prune-review images --policy policy.yaml --confirm`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.reviewEachContext(cmd, &f) },
	}
	f.Run.Register(cmd)
	f.Run.RegisterProtect(cmd)
	f.Policy.Register(cmd, true)
	f.Policy.RegisterTrash(cmd)
	f.Source.Register(cmd, true)
	f.Storage.Register(cmd, "count stored bytes, and check each deletion, in")
	f.Connection.Register(cmd)
	return cmd
}
