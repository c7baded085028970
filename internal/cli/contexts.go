package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/ui"
)

// portableFlags mean the same in any cluster. Any other may name a server, carry
// a credential or accept a risk, and must not follow the user to the next.
var portableFlags = []string{
	"kubeconfig", "context", "request-timeout", "mouse", "read-only", "goal", "abort-over", "policy", "in-use", "helm",
	"namespace", "include", "exclude", "keep-tag-revisions", "keep-younger-than", "prune-tags", "keep-tags", "keep-tags-younger-than",
}

// reviewEachContext reviews a cluster, and then whichever the user leaves it for.
func (a *app) reviewEachContext(cmd *cobra.Command, f *flags.Review) error {
	for {
		next := ""
		a.contexts = &ui.Contexts{
			List:   func() ([]string, error) { return otherContexts(cmd.Flags(), &f.Connection) },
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

func otherContexts(set *pflag.FlagSet, connection *flags.Connection) ([]string, error) {
	bound := ""
	set.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(portableFlags, flag.Name) {
			bound = cmp.Or(bound, flag.Name)
		}
	})
	if bound != "" {
		return nil, fmt.Errorf("--%s was given for this cluster: to review another, quit, and start again with --context", bound)
	}
	return connection.ContextNames()
}
