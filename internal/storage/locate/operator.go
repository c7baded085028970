package locate

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-ini/ini"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/storage/bucket"
)

const (
	configPath = "/apis/" + operator.Group + "/v1/configs/cluster"
	// secretName is where the operator puts the credentials that the registry runs with.
	secretName = "image-registry-private-configuration"
)

// settings is spec.storage of the operator's Config.
type settings struct {
	PVC, EmptyDir, Azure, GCS, Swift *struct{}
	S3                               *struct {
		Bucket, Region, RegionEndpoint string
		VirtualHostedStyle             bool
		TrustedCA                      struct{ Name string }
	}
}

func fromOperator(ctx context.Context, cluster Cluster) (storage.Source, error) {
	source, err := readSettings(ctx, cluster)
	if err != nil {
		return nil, fault.StorageUnknown.Errorf("cannot find the registry's storage: %w", err)
	}
	return source, nil
}

func readSettings(ctx context.Context, cluster Cluster) (storage.Source, error) {
	config, err := get[struct{ Spec struct{ Storage settings } }](ctx, cluster, configPath)
	switch s := config.Spec.Storage; {
	case err != nil:
		return nil, fmt.Errorf("cannot read configs.%s/cluster: %w", operator.Group, err)
	case s.PVC != nil, s.EmptyDir != nil:
		return storage.Pod(cluster.ExecInRegistry), nil
	case s.Azure != nil, s.GCS != nil, s.Swift != nil:
		return nil, errors.New("it is neither a volume nor S3\n" + otherStorage)
	case s.S3 == nil || s.S3.Bucket == "":
		return nil, errors.New("the operator's Config names neither a volume nor an S3 bucket")
	}
	s3 := config.Spec.Storage.S3
	options := bucket.Options{Name: s3.Bucket, Region: s3.Region, Endpoint: s3.RegionEndpoint, VirtualHosted: s3.VirtualHostedStyle}
	if options.AccessKey, options.SecretKey, err = readKeys(ctx, cluster); err != nil {
		return nil, fmt.Errorf("it is s3://%s, but %w", s3.Bucket, err)
	}
	if name := s3.TrustedCA.Name; name != "" {
		bundle, err := get[corev1.ConfigMap](ctx, cluster, "/api/v1/namespaces/openshift-config/configmaps/"+name)
		if err != nil {
			return nil, fmt.Errorf("it is s3://%s, but its CA cannot be read: %w", s3.Bucket, err)
		}
		options.CA = []byte(bundle.Data["ca-bundle.crt"])
	}
	return openBucket(options)
}

func readKeys(ctx context.Context, cluster Cluster) (accessKey, secretKey string, err error) {
	secret, err := get[corev1.Secret](ctx, cluster, "/api/v1/namespaces/"+operator.Namespace+"/secrets/"+secretName)
	if err != nil {
		return "", "", fmt.Errorf("secret/%s cannot be read: %w", secretName, err)
	}
	// The parser's error is left out, since it quotes the line.
	if file, err := ini.LoadSources(ini.LoadOptions{IgnoreInlineComment: true}, secret.Data["credentials"]); err == nil {
		profile := file.Section("default")
		accessKey, secretKey = profile.Key("aws_access_key_id").String(), profile.Key("aws_secret_access_key").String()
	}
	if accessKey == "" || secretKey == "" {
		return "", "", fmt.Errorf("secret/%s holds no access key, as on a cluster that uses STS: use credentials of your own", secretName)
	}
	return accessKey, secretKey, nil
}

func get[T any](ctx context.Context, cluster Cluster, path string) (object T, err error) {
	err = retry.Default().Do(ctx, func() error {
		object, err = kubeapi.Get[T](ctx, cluster, path)
		return err
	})
	return object, err
}
