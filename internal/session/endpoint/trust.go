package endpoint

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/registry"
)

// reach adds the cluster's token and authorities to the options, and pings.
func reach(ctx context.Context, cluster *kube.Client, options registry.Options) (*registry.Client, error) {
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
