package flags

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
)

// portableFlags mean the same in any cluster. Any other may name a server, carry
// a credential or accept a risk, and must not follow the user to the next.
var portableFlags = []string{
	"kubeconfig", "context", "request-timeout", "mouse", "read-only", "goal", "abort-over", "policy", "in-use", "helm",
	"namespace", "include", "exclude", "keep-tag-revisions", "keep-younger-than", "prune-tags", "keep-tags", "keep-tags-younger-than",
}

// OtherContexts lists the contexts of the kubeconfig, unless a flag was given that must not follow the user to one.
func (f *Connection) OtherContexts() ([]string, error) {
	bound := ""
	f.cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(portableFlags, flag.Name) {
			bound = cmp.Or(bound, flag.Name)
		}
	})
	if bound != "" {
		return nil, fmt.Errorf("--%s was given for this cluster: to review another, quit, and start again with --context", bound)
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = f.Config.Kubeconfig, nil
	config, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	return slices.Sorted(maps.Keys(config.Contexts)), nil
}
