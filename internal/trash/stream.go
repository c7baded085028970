package trash

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

func (s Store) streamsPath() string {
	return "/apis/image.openshift.io/v1/namespaces/" + s.Namespace.Name + "/imagestreams"
}

func (s Store) heldImage(shard string, digest model.Digest) string {
	return state.HeldImage(model.StreamName{Namespace: s.Namespace.Name, Name: shard}, digest)
}

// protect makes oc keep exactly these images for a shard, whatever its settings:
// it keeps an Image that a stream lists, and a revision that a ReplicaSet names.
func (s Store) protect(ctx context.Context, seen Observed, shard string, digests []model.Digest) (changed bool, err error) {
	if slices.ContainsFunc(digests, func(digest model.Digest) bool { return !seen.held[shard][digest] }) {
		images := seq.MapSlice(digests, func(digest model.Digest) string { return s.heldImage(shard, digest) })
		if err := s.Namespace.PutHold(ctx, state.Hold{Name: shard, Purpose: kind, Source: "configmap/" + shard, Images: images}); err != nil {
			return true, err
		}
		changed = true
	}
	if maps.Equal(setOf(digests), seen.listed[shard]) {
		return changed, nil
	}
	return true, s.list(ctx, shard, digests)
}

// list gives a shard's stream one tag for each image, and creates it if need be.
func (s Store) list(ctx context.Context, shard string, digests []model.Digest) error {
	path := s.streamsPath() + "/" + shard
	err := s.Namespace.Write(ctx, func() error {
		stream, err := kubeapi.Get[imagev1.ImageStream](ctx, s.Namespace.API, path)
		if errors.Is(err, model.ErrNotFound) {
			stream, err = kubeapi.Create(ctx, s.Namespace.API, s.streamsPath(), imagev1.ImageStream{
				TypeMeta:   metav1.TypeMeta{APIVersion: imagev1.GroupVersion.String(), Kind: "ImageStream"},
				ObjectMeta: metav1.ObjectMeta{Name: shard},
			})
		}
		if err != nil {
			return err
		}
		stream.Status.Tags = nil
		for _, digest := range digests {
			_, name, _ := strings.Cut(digest.String(), ":")
			event := imagev1.TagEvent{Created: stream.CreationTimestamp, Image: digest.String(), DockerImageReference: s.heldImage(shard, digest), Generation: 1}
			if repository := stream.Status.DockerImageRepository; repository != "" {
				event.DockerImageReference = repository + "@" + digest.String()
			}
			stream.Status.Tags = append(stream.Status.Tags, imagev1.NamedTagEventList{Tag: name, Items: []imagev1.TagEvent{event}})
		}
		_, err = kubeapi.Update(ctx, s.Namespace.API, path+"/status", stream)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write imagestream/%s in %s: %w", shard, s.Namespace.Name, err)
	}
	return nil
}

// digestsOf returns the entries' images, once each and in order.
func digestsOf(entries []model.TrashEntry) []model.Digest {
	digests := slices.DeleteFunc(seq.MapSlice(entries, func(e model.TrashEntry) model.Digest { return e.Digest }), model.Digest.IsZero)
	slices.SortFunc(digests, model.Digest.Compare)
	return slices.Compact(digests)
}

func setOf(digests []model.Digest) map[model.Digest]bool {
	set := make(map[model.Digest]bool, len(digests))
	for _, digest := range digests {
		set[digest] = true
	}
	return set
}
