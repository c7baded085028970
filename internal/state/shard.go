package state

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/model"
)

const (
	recordLabel = "prune-review/record"
	groupLabel  = "prune-review/group"

	versionKey  = "apiVersion"
	checksumKey = "sha256"
	itemsKey    = "items.json.gz"

	// maxShardBytes leaves room under the 1 MiB that a ConfigMap may hold.
	maxShardBytes = 900 << 10
	// maxUnpackedBytes bounds what reading a shard can cost.
	maxUnpackedBytes = 32 << 20
)

var errTooLarge = errors.New("it is too large for one ConfigMap")

// encodeShard fails with errTooLarge for items that need more than one.
func encodeShard[T any](kind, group, name string, items []T) (corev1.ConfigMap, error) {
	plain, err := json.Marshal(items)
	if err != nil {
		return corev1.ConfigMap{}, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(plain)
	if err := errors.Join(err, writer.Close()); err != nil {
		return corev1.ConfigMap{}, err
	}
	if packed.Len() > maxShardBytes || len(plain) > maxUnpackedBytes {
		return corev1.ConfigMap{}, errTooLarge
	}
	return corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{recordLabel: kind, groupLabel: group}},
		Data:       map[string]string{versionKey: model.APIVersion, checksumKey: checksum(name, packed.Bytes())},
		BinaryData: map[string][]byte{itemsKey: packed.Bytes()},
	}, nil
}

// checksum covers the name, so that a copy of a shard does not count twice.
func checksum(name string, packed []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(append([]byte(name+"\n"), packed...)))
}

func decodeShard[T any](object corev1.ConfigMap) (items []T, err error) {
	if version := object.Data[versionKey]; version != model.APIVersion {
		return nil, fmt.Errorf("its format is %q, and this release reads %s", version, model.APIVersion)
	}
	packed := object.BinaryData[itemsKey]
	if object.Data[checksumKey] != checksum(object.Name, packed) {
		return nil, errors.New("it was damaged or edited: its checksum does not match")
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(reader, maxUnpackedBytes)).Decode(&items)
	}
	if err != nil {
		return nil, fmt.Errorf("it cannot be decoded: %w", err)
	}
	return items, nil
}
