// Package locate turns what the user names as a storage, or else the settings
// of the registry's operator, into a storage.Source.
package locate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/storage/bucket"
)

// The names that are not places.
const (
	// Pod lists a volume from inside the registry.
	Pod = "pod"
	// Auto takes the storage from the operator's Config.
	Auto = "auto"
)

// Cluster is a *kube.Client.
type Cluster interface {
	kubeapi.Client
	ExecInRegistry(ctx context.Context, command []string, stdout io.Writer) error
}

// Source opens a folder, s3://bucket/prefix, Pod or Auto. The last two need a cluster.
func Source(ctx context.Context, name string, cluster Cluster) (storage.Source, error) {
	scheme, _, isURL := strings.Cut(name, "://")
	switch {
	case (name == Pod || name == Auto) && cluster == nil:
		return nil, errors.New("only the integrated registry of a live cluster has a storage that can be found: name a folder, or s3://BUCKET/PREFIX")
	case name == Pod:
		return storage.Pod(cluster.ExecInRegistry), nil
	case name == Auto:
		return fromOperator(ctx, cluster)
	case !isURL:
		return storage.Folder(name), nil
	case scheme != "s3":
		return nil, fmt.Errorf("cannot read a storage at %s://: name a folder, s3://BUCKET/PREFIX or pod\n%s", scheme, otherStorage)
	}
	options, err := bucket.FromURL(name)
	if err != nil {
		return nil, err
	}
	return openBucket(options)
}

func openBucket(options bucket.Options) (storage.Source, error) {
	opened, err := bucket.Open(options)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

const otherStorage = "for Azure, GCS or Swift, mount the container or bucket read-only (`rclone mount --read-only --use-server-modtime --dir-cache-time=0`), and name that folder"
