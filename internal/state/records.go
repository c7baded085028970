package state

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// Records stores items of one kind as JSON, in ConfigMaps with a format version
// and a checksum. Each shard can be read alone, so a write that is cut short
// damages nothing. Kinds and groups are lower-case words with digits and dashes.
type Records[T any] struct {
	Namespace Namespace
	Kind      string
}

// Shard is one ConfigMap of records.
type Shard[T any] struct {
	Name, Group string
	Created     time.Time
	// Bytes is what it takes up in the cluster.
	Bytes int
	Items []T
	// Damage names the shard and says why it cannot be read. Then it has no Items.
	Damage error
}

func (n Namespace) configMapsPath() string { return namespacesPath + "/" + n.Name + "/configmaps" }

// List returns the shards of one group, or with "" of all, in the order of their names.
func (r Records[T]) List(ctx context.Context, group string) ([]Shard[T], error) {
	selector := recordLabel + "=" + r.Kind
	if group != "" {
		selector += "," + groupLabel + "=" + group
	}
	objects, err := list[corev1.ConfigMap](ctx, r.Namespace, r.Namespace.configMapsPath(), selector)
	if err != nil {
		return nil, fmt.Errorf("cannot read the records in %s: %w", r.Namespace.Name, err)
	}
	shards := make([]Shard[T], len(objects))
	for i, object := range objects {
		shards[i] = r.decode(object)
	}
	slices.SortFunc(shards, func(a, b Shard[T]) int { return strings.Compare(a.Name, b.Name) })
	return shards, nil
}

// Names returns the names of all shards, damaged ones too, and decodes none.
func (r Records[T]) Names(ctx context.Context) ([]string, error) {
	objects, err := list[metav1.PartialObjectMetadata](ctx, r.Namespace, r.Namespace.configMapsPath(), recordLabel+"="+r.Kind)
	if err != nil {
		return nil, fmt.Errorf("cannot read the records in %s: %w", r.Namespace.Name, err)
	}
	return seq.MapSlice(objects, func(object metav1.PartialObjectMetadata) string { return object.Name }), nil
}

func (r Records[T]) decode(object corev1.ConfigMap) Shard[T] {
	shard := Shard[T]{Name: object.Name, Group: object.Labels[groupLabel], Created: object.CreationTimestamp.Time, Bytes: len(object.BinaryData[itemsKey])}
	shard.Items, shard.Damage = decodeShard[T](object)
	if shard.Damage != nil {
		shard.Damage = fmt.Errorf("the record configmap/%s in %s cannot be used: %w", object.Name, r.Namespace.Name, shard.Damage)
	}
	return shard
}

// Add writes a new group in as many shards as it needs, named KIND-GROUP-NNNN.
// It returns those that it has written, even with an error.
func (r Records[T]) Add(ctx context.Context, group string, items []T) (written []Shard[T], err error) {
	for queue := [][]T{items}; len(queue) > 0; {
		part, name := queue[0], fmt.Sprintf("%s-%s-%04d", r.Kind, group, len(written))
		queue = queue[1:]
		object, err := encodeShard(r.Kind, group, name, part)
		if errors.Is(err, errTooLarge) && len(part) > 1 {
			queue = slices.Insert(queue, 0, part[:len(part)/2], part[len(part)/2:])
			continue
		}
		if err == nil {
			err = r.create(ctx, object)
		}
		if err != nil {
			return written, fmt.Errorf("cannot write the record configmap/%s in %s: %w", name, r.Namespace.Name, err)
		}
		written = append(written, Shard[T]{Name: name, Group: group, Bytes: len(object.BinaryData[itemsKey]), Items: part})
	}
	return written, nil
}

// create accepts its own object, which an attempt with no answer may have left.
func (r Records[T]) create(ctx context.Context, object corev1.ConfigMap) error {
	err := create(ctx, r.Namespace, r.Namespace.configMapsPath(), object)
	if errors.Is(err, model.ErrConflict) {
		found, _ := get[corev1.ConfigMap](ctx, r.Namespace, r.Namespace.configMapsPath()+"/"+object.Name)
		if found.Data[checksumKey] == object.Data[checksumKey] {
			return nil
		}
	}
	return err
}

// Replace gives a shard other items, which must fit. It refuses a damaged one.
func (r Records[T]) Replace(ctx context.Context, name string, items []T) error {
	path := r.Namespace.configMapsPath() + "/" + name
	err := r.Namespace.Write(ctx, func() error {
		found, err := kubeapi.Get[corev1.ConfigMap](ctx, r.Namespace.API, path)
		if err != nil {
			return err
		}
		if _, err := decodeShard[T](found); err != nil {
			return err
		}
		object, err := encodeShard(r.Kind, found.Labels[groupLabel], name, items)
		if err != nil {
			return err
		}
		found.Data, found.BinaryData = object.Data, object.BinaryData
		_, err = kubeapi.Update(ctx, r.Namespace.API, path, found)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write the record configmap/%s in %s: %w", name, r.Namespace.Name, err)
	}
	return nil
}

// Delete removes a shard, if it is there.
func (r Records[T]) Delete(ctx context.Context, name string) error {
	if err := r.Namespace.Remove(ctx, r.Namespace.configMapsPath()+"/"+name); err != nil {
		return fmt.Errorf("cannot delete the record configmap/%s in %s: %w", name, r.Namespace.Name, err)
	}
	return nil
}
