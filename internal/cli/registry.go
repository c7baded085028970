package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

// registryFlags say how to reach the integrated registry.
type registryFlags struct {
	url, caFile, tokenFile string
	insecure               bool

	// options is what validate makes of the flags. The files are read only
	// once for it, since they may be pipes.
	options *registry.Options
}

func (f *registryFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.url, "registry-url", "", "the registry's `address` (default: its service, its route or a port-forward)")
	flags.StringVar(&f.caFile, "certificate-authority", "", "a PEM `file` of authorities to trust for the registry")
	flags.BoolVar(&f.insecure, "force-insecure", false, "accept any certificate from the registry, or plain HTTP")
	flags.StringVar(&f.tokenFile, "registry-token-file", "", "a `file` with the token for the registry (default: your login's)")
}

func (f *registryFlags) validate() (err error) {
	if f.options != nil {
		return nil
	}
	var options registry.Options
	if f.url != "" {
		if options.Address, err = registry.ParseAddress(f.url); err != nil {
			return fmt.Errorf("invalid --registry-url flag: %w", err)
		}
	}
	if options.Address.Scheme == "http" && f.caFile != "" && !f.insecure {
		return errors.New("--certificate-authority cannot be specified for insecure http protocol")
	}
	if options.Trust, err = registry.LoadTrust(f.caFile, f.insecure); err != nil {
		return err
	}
	if f.tokenFile != "" {
		if options.Token, err = tokenFromFile(f.tokenFile); err != nil {
			return err
		}
	}
	f.options = &options
	return nil
}

// open finds the registry and pings it. The snapshot must come from the live
// cluster. It sends no write, but for the request that starts a port-forward.
func (f *registryFlags) open(ctx context.Context, cluster *kube.Client, snapshot *model.Snapshot) (client *registry.Client, closeIt func(), err error) {
	if err := f.validate(); err != nil {
		return nil, nil, err
	}
	if client, closeIt, err = f.find(ctx, cluster, snapshot); err == nil {
		return client, closeIt, nil
	}
	if why := operator.New(cluster).Absent(ctx); why != "" {
		err = fmt.Errorf("%w\n%s: to prune only streams and Images, pass --prune-registry=false", err, why)
	}
	return nil, nil, err
}

func (f *registryFlags) find(ctx context.Context, cluster *kube.Client, snapshot *model.Snapshot) (client *registry.Client, closeIt func(), err error) {
	options, route := *f.options, publicRoute(snapshot)
	switch {
	case f.url != "":
	case cluster.InCluster():
		options.Address.Host = kube.RegistryService
	case route != "":
		options.Address.Host = route
	default:
		return f.openTunnel(ctx, cluster)
	}
	if client, err = reachRegistry(ctx, cluster, options); err == nil {
		return client, client.Close, nil
	}
	if f.url != "" || cluster.InCluster() || ctx.Err() != nil || errors.Is(err, registry.ErrNoToken) {
		return nil, nil, err
	}
	// A route may be closed to this network, or signed by an authority that we cannot learn.
	client, closeIt, tunnelErr := f.openTunnel(ctx, cluster)
	if tunnelErr != nil {
		cause, _, _ := strings.Cut(tunnelErr.Error(), "\n")
		return nil, nil, fmt.Errorf("%w\na port-forward failed too: %s", err, cause)
	}
	return client, closeIt, nil
}

func (f *registryFlags) openTunnel(ctx context.Context, cluster *kube.Client) (*registry.Client, func(), error) {
	tunnel, options := cluster.RegistryTunnel(), *f.options
	options.Address.Host, options.Dial = kube.RegistryService, tunnel.Dial
	client, err := reachRegistry(ctx, cluster, options)
	if err != nil {
		tunnel.Close()
		return nil, nil, err
	}
	return client, tunnel.Close, nil
}

// publicRoute returns the host that the API server writes into every stream.
// The token goes there, so no host that a stream's owner can choose will do:
// not an Image's pull spec, not InternalHost, not one that only some streams give.
func publicRoute(snapshot *model.Snapshot) string {
	if len(snapshot.Streams) == 0 {
		return ""
	}
	host := snapshot.Streams[0].PublicHost
	address, err := registry.ParseAddress(host)
	if err != nil || address.Host != host || slices.ContainsFunc(snapshot.Streams, func(s model.Stream) bool { return s.PublicHost != host }) {
		return ""
	}
	return host
}

// reachRegistry adds the cluster's token and authorities to the options, and pings.
func reachRegistry(ctx context.Context, cluster *kube.Client, options registry.Options) (*registry.Client, error) {
	if options.Token == nil {
		options.Token = cluster.Token
	}
	authorities, unread := clusterAuthorities(ctx, cluster, options)
	options.Trust.CAs = slices.Concat(options.Trust.CAs, authorities)
	client := registry.New(options)
	err := retry.Default().Do(ctx, func() error { return client.Ping(ctx) })
	if err == nil {
		return client, nil
	}
	client.Close()
	if errors.Is(err, registry.ErrUnknownAuthority) {
		err = errors.Join(err, unread)
	}
	return nil, err
}

// clusterAuthorities returns those that it could read, with the reason for the rest.
func clusterAuthorities(ctx context.Context, cluster *kube.Client, options registry.Options) ([][]byte, error) {
	own, err := cluster.CA()
	if len(options.Trust.CAs) > 0 || options.Trust.Insecure || options.Address.Scheme == "http" {
		return [][]byte{own}, err
	}
	published := cluster.IngressCA
	if service, _, _ := strings.Cut(kube.RegistryService, ":"); strings.HasPrefix(options.Address.Host, service) {
		published = cluster.ServiceCA
	}
	bundle, unread := published(ctx)
	return [][]byte{own, bundle}, errors.Join(err, unread)
}
