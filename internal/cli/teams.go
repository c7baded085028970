package cli

import (
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/ui"
)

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
