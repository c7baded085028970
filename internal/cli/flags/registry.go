package flags

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/remove"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/session/anyregistry"
	"github.com/prune-review/prune-review/internal/storage/locate"
	"github.com/prune-review/prune-review/internal/storage/pushes"
	"github.com/prune-review/prune-review/model"
)

// AnyRegistry says which OCI registry to review in place of a cluster's own.
type AnyRegistry struct {
	// Inputs has no Address for the integrated registry.
	Inputs model.RegistryInputs
}

// integratedOnly are the flags that mean nothing for another registry.
var integratedOnly = []string{
	"all", "from", "keep-journals", "namespace", "only-namespace", "orphans-older-than", "pause-pushes", "protect", "prune-over-size-limit", "prune-registry",
	"registry-token-file", "registry-url", "restart-registry", "skip-links", "state-namespace", "trash", "untag-only",
}

// anyRegistryOnly are those that mean nothing for the integrated one.
var anyRegistryOnly = []string{"age-from", "no-cluster", "repository"}

// Register adds the flags that say how to read it.
func (f *AnyRegistry) Register(cmd *cobra.Command) {
	help.Section(cmd, "What to read", func(set *pflag.FlagSet) {
		set.BoolVar(&f.Inputs.NoCluster, "no-cluster", false, "read no cluster, and accept that its workloads protect nothing")
		set.StringArrayVar(&f.Inputs.Repositories, "repository", nil, "read the repository of this `name`, for a registry that will not list them")
		set.Var(ageFromValue{&f.Inputs.AgeFromBuilt}, "age-from", "the `time` from which a tag with no push time ages: push, for when it was first seen here, or built")
		set.Var(oneValue{&f.Inputs.Storage}, "storage", "for distribution: read push times, overwritten revisions and untagged manifests from this `source`, a folder or s3://BUCKET/PREFIX")
	})
}

// RegisterAddress adds --registry.
func (f *AnyRegistry) RegisterAddress(cmd *cobra.Command) {
	help.Section(cmd, "What to read", func(set *pflag.FlagSet) {
		set.Var(oneValue{&f.Inputs.Address}, "registry", "any OCI registry, as `HOST[/PREFIX]`, in place of the cluster's own")
	})
}

// HideIntegrated takes the flags that mean nothing for another registry out of a command's help.
func HideIntegrated(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Hidden || slices.Contains(integratedOnly, flag.Name) })
}

type ageFromValue struct{ built *bool }

func (v ageFromValue) Type() string { return "time" }
func (v ageFromValue) String() string {
	if *v.built {
		return "built"
	}
	return "push"
}

func (v ageFromValue) Set(word string) error {
	if word != "built" && word != "push" {
		return errors.New("write push or built")
	}
	*v.built = word == "built"
	return nil
}

// refuseIntegrated is the error for any of these flags of the integrated registry.
func (f *Connection) refuseIntegrated(names []string) error {
	if flag := f.firstGiven(names); flag != "" {
		return fmt.Errorf("--%s is only for OpenShift's integrated registry: leave it out", flag)
	}
	return nil
}

// registryOptions is Options for any registry.
func (f *Review) registryOptions(tuning apply.Tuning) (session.Options, error) {
	inputs := &f.Registry.Inputs
	options := session.Options{
		Connect: func() (session.Inventory, session.Executor, error) {
			registry, err := f.ConnectRegistry(tuning)
			return registry, registry, err
		},
		ConnectContext: f.Connection.ConnectContext,
		Scan:           f.Source.Scan, Inputs: f.Source.Inputs, Policy: f.Policy.Layer(), Limit: f.Run.AbortOver, Journal: f.Run.Journal,
	}
	options.Inputs.Registry = inputs
	for _, glob := range slices.Concat(f.Policy.set.Include, f.Policy.set.Exclude) {
		if strings.ContainsAny(string(glob), ":@") {
			return options, fmt.Errorf("%q can match no repository: --include and --exclude take its path, with no host or tag", glob)
		}
	}
	switch ofCluster := f.Connection.firstGiven([]string{"context", "server", "helm"}); {
	case f.Run.Confirm && f.Run.ReadOnly:
		return options, errors.New("--confirm cannot be specified with --read-only")
	case f.Source.Inputs.Policy == policy.Cluster:
		return options, errors.New("--policy=cluster is the ImagePruner's, which prunes only the integrated registry: give a file")
	case inputs.NoCluster && ofCluster != "" && len(f.Source.Inputs.AlsoContexts) == 0:
		return options, fmt.Errorf("--%s would protect nothing, because --no-cluster reads no cluster; for a saved plan, add users with --also-context", ofCluster)
	}
	return options, f.Policy.validate()
}

// ConnectRegistry checks the flags, and logs in to the cluster whose workloads use the registry. It sends no request.
func (f *Review) ConnectRegistry(tuning apply.Tuning) (*anyregistry.Registry, error) {
	if err := f.Connection.refuseIntegrated(integratedOnly); err != nil {
		return nil, err
	}
	if err := f.Connection.Validate(); err != nil {
		return nil, err
	}
	const recheckAfter = 5 * time.Second
	options := anyregistry.Options{
		Trust: f.Connection.Registry.Trust, NoCache: f.Source.noCache,
		Tuning: remove.Tuning{Workers: tuning.Workers, Retry: tuning.Retry, Batch: tuning.Batch, Stale: tuning.Stale, Recheck: recheckAfter},
	}
	if f.Run.Workers > 0 {
		options.Tuning.Workers = f.Run.Workers
	}
	if inputs := &f.Registry.Inputs; !inputs.NoCluster {
		client, err := f.Connection.Connect()
		if err != nil {
			return nil, fault.UsersUnreadable.Errorf("cannot tell which images are in use: %w", err)
		}
		if inputs.Cluster != "" {
			if err := session.RequireCluster("the plan", model.Cluster{Server: inputs.Cluster}, client.Cluster()); err != nil {
				return nil, err
			}
		}
		options.Users, inputs.Cluster = client, client.Cluster().Server
	}
	if err := f.Registry.addStorage(&options); err != nil {
		return nil, err
	}
	options.Inputs = f.Registry.Inputs
	return anyregistry.New(options)
}

// ParseTargets reads a user's name for some revisions. In any registry it may have two readings.
func (f *Review) ParseTargets(ref string) ([]model.Target, error) {
	if f.Registry.Inputs.Address != "" {
		return model.ParseRepositoryTargets(ref)
	}
	target, err := model.ParseTarget(ref)
	return []model.Target{target}, err
}

// addStorage has a registry's listings completed from --storage, if that was given.
// A folder becomes absolute, since a plan records it.
func (f *AnyRegistry) addStorage(options *anyregistry.Options) (err error) {
	name := &f.Inputs.Storage
	if *name == "" {
		return nil
	}
	// With no cluster to ask, it sends no request.
	source, err := locate.Source(context.Background(), *name, nil)
	if err != nil {
		return err
	}
	options.Wrap = func(_ context.Context, adapter repos.Adapter) (repos.Adapter, error) {
		return pushes.Add(adapter, source), nil
	}
	if !strings.Contains(*name, "://") {
		*name, err = filepath.Abs(*name)
	}
	return err
}

// UseDemoRegistry reviews a registry on loopback, over plain HTTP, and leaves nothing in the cache.
func (f *Review) UseDemoRegistry(host string) {
	f.Registry.Inputs.Address, f.Connection.insecure, f.Source.noCache = host, true, true
}
