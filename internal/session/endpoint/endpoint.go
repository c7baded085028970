// Package endpoint chooses the host, the token and the authorities with which
// the integrated registry is reached.
package endpoint

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

// Options is what the user said. With no Address the registry is found, and
// with no Token the cluster's login is used.
type Options registry.Options

// Open finds the registry and pings it. The snapshot must come from the live
// cluster. It sends no write, but for the request that starts a port-forward.
func (o Options) Open(ctx context.Context, cluster *kube.Client, snapshot *model.Snapshot) (client *registry.Client, closeIt func(), err error) {
	client, closeIt, err = o.find(ctx, cluster, snapshot)
	if err == nil {
		return client, closeIt, nil
	}
	if why := operator.New(cluster).Absent(ctx); why != "" {
		err = fault.NoRegistry.About(why, err)
	}
	return nil, nil, err
}

func (o Options) find(ctx context.Context, cluster *kube.Client, snapshot *model.Snapshot) (client *registry.Client, closeIt func(), err error) {
	options, route := registry.Options(o), publicRoute(snapshot)
	switch {
	case o.Address.Host != "":
	case cluster.InCluster():
		options.Address.Host = kube.RegistryService
	case route != "":
		options.Address.Host = route
	default:
		return o.openTunnel(ctx, cluster)
	}
	client, err = reach(ctx, cluster, options)
	if err == nil {
		return client, client.Close, nil
	}
	if o.Address.Host != "" || cluster.InCluster() || ctx.Err() != nil || errors.Is(err, registry.ErrNoToken) {
		return nil, nil, err
	}
	// A route may be closed to this network, or signed by an authority that we cannot learn.
	client, closeIt, tunnelErr := o.openTunnel(ctx, cluster)
	if tunnelErr != nil {
		cause, _, _ := strings.Cut(tunnelErr.Error(), "\n")
		return nil, nil, fault.NoPortForward.About(cause, err)
	}
	return client, closeIt, nil
}

func (o Options) openTunnel(ctx context.Context, cluster *kube.Client) (*registry.Client, func(), error) {
	tunnel, options := cluster.RegistryTunnel(), registry.Options(o)
	options.Address.Host, options.Dial = kube.RegistryService, tunnel.Dial
	client, err := reach(ctx, cluster, options)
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
