package flags

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/session/integrated"
	"github.com/prune-review/prune-review/internal/storage/locate"
	"github.com/prune-review/prune-review/kube"
)

// Review holds the flags of a command that reviews images. Each command registers those that it has.
type Review struct {
	Run        Run
	Policy     Policy
	Source     Source
	Connection Connection
	Storage    Storage
	Registry   AnyRegistry
	// client is set once a session has connected.
	client *kube.Client
}

// Options checks the flags, and returns the options of a session on the
// cluster's integrated registry, or on the file of --from.
func (f *Review) Options(tuning apply.Tuning) (session.Options, error) {
	if f.Registry.Inputs.Address != "" {
		return f.registryOptions(tuning)
	}
	switch ofRegistry := f.Connection.firstGiven(anyRegistryOnly); {
	case ofRegistry != "":
		return session.Options{}, fmt.Errorf("--%s needs --registry", ofRegistry)
	case f.Run.KeepJournals < 0:
		return session.Options{}, errors.New("--keep-journals must be greater than 0")
	case f.Registry.Inputs.Storage != "":
		return session.Options{}, errors.New("--storage needs --registry")
	case f.Storage.minAge() < 0:
		return session.Options{}, errors.New("--orphans-older-than must be greater than or equal to 0")
	case f.Storage.Name != "" && f.Source.From+f.Source.OnlyNamespace != "":
		return session.Options{}, errors.New("--storage is compared with every Image as it is now, so it cannot be specified with --from nor --only-namespace")
	case f.Run.Confirm && f.Run.ReadOnly:
		return session.Options{}, errors.New("--confirm cannot be specified with --read-only")
	case f.Source.OnlyNamespace != "" && f.Source.From != "":
		return session.Options{}, errors.New("--only-namespace cannot be specified with --from: narrow a file's review with --include")
	case f.Source.OnlyNamespace != "" && len(validation.IsDNS1123Label(f.Source.OnlyNamespace)) > 0:
		return session.Options{}, fmt.Errorf("--only-namespace %q is not the name of a namespace", f.Source.OnlyNamespace)
	case f.Source.OnlyNamespace != "" && f.Run.Confirm:
		return session.Options{}, errors.New("--only-namespace cannot delete, because other namespaces may use its images\n" +
			"with rights in the whole cluster, --include=" + f.Source.OnlyNamespace + " deletes only there")
	case f.Run.Confirm && f.Source.From != "":
		return session.Options{}, errors.New("--from cannot delete, because the cluster has moved on since\n" +
			"save the plan with -o json > plan.json, and carry it out with `prune-review apply plan.json`")
	}
	return session.Options{
		Connect:        func() (session.Inventory, session.Executor, error) { return f.connect(tuning) },
		ConnectContext: f.Connection.ConnectContext,
		StateNamespace: f.Source.StateNamespace, Protect: f.Run.Protect,
		Scan: f.Source.Scan, Inputs: f.Source.Inputs, Policy: f.Policy.Layer(), Limit: f.Run.AbortOver, Journal: f.Run.Journal,
		Storage:      f.Storage.options(func() locate.Cluster { return f.client }),
		KeepJournals: time.Duration(f.Run.KeepJournals),
	}, cmp.Or(f.Policy.validate(), f.Policy.validateStreams())
}

func (f *Review) connect(tuning apply.Tuning) (session.Inventory, session.Executor, error) {
	if f.Source.From != "" {
		return session.File(f.Source.From), nil, nil
	}
	tuning.SkipLinks = f.Run.SkipLinks
	if f.Run.Workers > 0 {
		tuning.Workers = f.Run.Workers
	}
	client, err := f.Connection.Connect()
	f.client = client
	if f.Source.OnlyNamespace != "" {
		return session.OneNamespace{Client: client, Name: f.Source.OnlyNamespace}, nil, err
	}
	live := session.Live{Client: client}
	if err == nil && f.usesCache() {
		live.Cache = folders.ImageCache(client.Cluster())
	}
	return live, &integrated.Registry{
		Client: client, Endpoint: f.Connection.Registry, PausePushes: f.Run.PausePushes, Restart: f.Run.Restart, Tuning: tuning,
		StateNamespace: f.Source.StateNamespace,
	}, err
}

// usesCache is false for a demo, and for a command that has no --no-cache to turn it off.
func (f *Review) usesCache() bool {
	cmd := f.Connection.cmd
	return cmd != nil && cmd.Flags().Lookup("no-cache") != nil && !f.Source.noCache
}

// RegisterForReading adds the flags of a command that only reads, from any registry or from a file.
func (f *Review) RegisterForReading(cmd *cobra.Command) {
	f.Policy.Register(cmd, true)
	f.Source.Register(cmd, true)
	f.Registry.RegisterAddress(cmd)
	f.Registry.Register(cmd)
	f.Connection.Register(cmd)
}
