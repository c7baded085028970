package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/ui"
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

// reviewEachContext reviews a cluster, and then whichever the user leaves it for.
func (a *app) reviewEachContext(cmd *cobra.Command, f *flags.Review) error {
	for {
		next := ""
		a.contexts = &ui.Contexts{
			List:   f.Connection.OtherContexts,
			Choose: func(name string) { next = name },
		}
		if err := a.reviewOrOfferNamespace(cmd.Context(), f); err != nil || next == "" {
			return a.withUsedRegistries(cmd.Context(), f, err)
		}
		if err := cmd.Flags().Set("context", next); err != nil {
			return err
		}
		a.invocation = invocationOf(a.name, cmd.Flags())
	}
}

// reviewOrOfferNamespace offers one namespace on the screen, to a user who may not read them all.
func (a *app) reviewOrOfferNamespace(ctx context.Context, f *flags.Review) error {
	refusal := a.review(ctx, &f.Run, f.Options)
	if !errors.Is(refusal, fault.NotClusterWide) || !a.terminal || f.Run.Headless() {
		return refusal
	}
	client, err := f.Connection.Connect()
	if err != nil {
		return err
	}
	f.Source.OnlyNamespace, err = ui.OfferNamespace(ctx, client.Cluster(), client.Namespace())
	if err != nil || f.Source.OnlyNamespace == "" {
		return errors.Join(err, refusal)
	}
	defer func() { f.Source.OnlyNamespace = "" }() // the user may go on to another cluster
	return a.review(ctx, &f.Run, f.Options)
}
