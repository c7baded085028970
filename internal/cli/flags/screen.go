package flags

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
)

// Mouse adds --mouse to a command that opens the screen.
func Mouse(set *pflag.FlagSet) {
	set.Bool("mouse", false, "let the screen take the wheel and clicks, so that text can no longer be selected")
}

// ContextNames lists the contexts of the kubeconfig.
func (f *Connection) ContextNames() ([]string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = f.Config.Kubeconfig, nil
	config, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	return slices.Sorted(maps.Keys(config.Contexts)), nil
}
