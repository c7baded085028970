package flags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/schedule"
)

// registryOptions is Options for a job on any registry.
func (f *Schedule) registryOptions() (o schedule.Options, err error) {
	o, inputs := f.options, f.registry.Inputs
	// The job runs in the state namespace, though it keeps nothing there.
	refused := slices.DeleteFunc(slices.Clone(integratedOnly), func(name string) bool { return name == "state-namespace" })
	if flag := f.Connection.firstGiven(refused); flag != "" {
		return o, fmt.Errorf("--%s is only for OpenShift's integrated registry: leave it out", flag)
	}
	if o.Registry, err = repos.ParseAddress(inputs.Address); err != nil {
		return o, err
	}
	o.Args = append([]string{"registry", o.Registry.String()}, f.jobArgs()[1:]...)
	o.Args = slices.DeleteFunc(o.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "--keep-journals=") || strings.HasPrefix(arg, "--state-namespace=")
	})
	for _, name := range []string{"age-from", "no-cluster", "no-cache", "force-insecure"} {
		if flag := f.Connection.cmd.Flags().Lookup(name); flag != nil && flag.Changed {
			o.Args = append(o.Args, "--"+name+"="+flag.Value.String())
		}
	}
	for _, repository := range inputs.Repositories {
		o.Args = append(o.Args, "--repository="+repository)
	}
	return o, nil
}
