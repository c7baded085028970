package apply

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
)

const (
	lostHolds      bug = "a hold is not written"
	lostListings   bug = "the trash's stream is not written"
	stuckListings  bug = "what expires stays in the trash's stream, unseen"
	forgottenMarks bug = "the record does not say that a deletion has begun"
	lostProtection bug = "protect does not run before oc"
)

// stateObjects is the state namespace: each object's JSON by its path.
type stateObjects map[string][]byte

func objectsOf[T any](objects stateObjects, resource string) (all []T) {
	for _, at := range slices.Sorted(maps.Keys(objects)) {
		var object T
		if path.Base(path.Dir(at)) == resource && json.Unmarshal(objects[at], &object) == nil {
			all = append(all, object)
		}
	}
	return all
}

func (o stateObjects) streams() (streams []model.Stream) {
	for _, object := range objectsOf[imagev1.ImageStream](o, "imagestreams") {
		stream := model.Stream{Name: model.StreamName{Namespace: state.DefaultNamespace, Name: object.Name}}
		for _, t := range object.Status.Tags {
			digest, _ := model.ParseDigest(t.Items[0].Image)
			stream.Tags = append(stream.Tags, model.Tag{Name: t.Tag, Revisions: []model.Revision{{Digest: digest}}})
		}
		streams = append(streams, stream)
	}
	return streams
}

func (o stateObjects) holds() (refs []model.Reference) {
	for _, object := range objectsOf[appsv1.ReplicaSet](o, "replicasets") {
		user := &model.User{ObjectID: model.ObjectID{Group: "apps", Kind: "ReplicaSet", Namespace: state.DefaultNamespace, Name: object.Name}, Phase: model.Dormant}
		for _, container := range object.Spec.Template.Spec.Containers {
			refs = append(refs, model.Reference{User: user, Text: container.Image, Stock: true})
		}
	}
	return refs
}

// promise is a revision that a run has removed, and that must stay whole for a time.
type promise struct {
	worldUser
	newest bool
	until  time.Time
}

// trashServers adds the state namespace to what a run sees.
type trashServers struct {
	*servers
	sim *trashSimulation
}

func (s trashServers) store() trash.Store {
	namespace := state.In(s, "")
	namespace.Retry.Wait = 0
	return trash.Store{Namespace: namespace}
}

// Call implements kubeapi.Client.
func (s trashServers) Call(_ context.Context, method, target string, body []byte) (reply []byte, err error) {
	err = s.serve(func() (err error) {
		reply, err = s.call(method, target, body)
		return err
	})
	return reply, err
}

func (s trashServers) call(method, target string, body []byte) ([]byte, error) {
	objects := s.sim.objects
	at, query, isList := strings.Cut(strings.TrimSuffix(target, "/status"), "?labelSelector=")
	var written metav1.PartialObjectMetadata
	_ = json.Unmarshal(body, &written) // a read has no body
	switch {
	case at == "/api/v1/namespaces/"+state.DefaultNamespace:
		return []byte(`{"metadata":{"labels":{"` + state.TrustLabel + `":"true"}}}`), nil
	case isList:
		return objects.list(at, query)
	case method == http.MethodPost:
		if at += "/" + written.Name; objects[at] != nil {
			return nil, model.ErrConflict
		}
	case objects[at] == nil:
		return nil, model.ErrNotFound
	case method == http.MethodGet:
		return objects[at], nil
	case method == http.MethodDelete:
		delete(objects, at)
		return nil, nil
	}
	switch resource := path.Base(path.Dir(at)); {
	case s.bug == lostHolds && resource == "replicasets", s.bug == lostListings && resource == "imagestreams" && method == http.MethodPut:
	case s.bug == forgottenMarks && resource == "configmaps" && method == http.MethodPut:
	default:
		objects[at] = body
	}
	return body, nil
}

func (o stateObjects) list(collection, query string) ([]byte, error) {
	written, _ := url.QueryUnescape(query)
	selector, err := labels.Parse(written)
	if err != nil {
		return nil, err
	}
	var list struct{ Items []json.RawMessage }
	for _, at := range slices.Sorted(maps.Keys(o)) {
		var object metav1.PartialObjectMetadata
		if path.Dir(at) == collection && json.Unmarshal(o[at], &object) == nil && selector.Matches(labels.Set(object.Labels)) {
			list.Items = append(list.Items, o[at])
		}
	}
	return json.Marshal(list)
}

// withState completes a snapshot as a session does.
func (s trashServers) withState(ctx context.Context, snapshot *model.Snapshot) *model.Snapshot {
	if s.bug != stuckListings {
		snapshot.Streams = append(snapshot.Streams, s.sim.objects.streams()...)
	}
	if len(snapshot.Unread()) == 0 {
		snapshot.References = append(snapshot.References, s.sim.objects.holds()...)
	}
	_ = s.store().Read(ctx, snapshot) // a run must be safe without it
	return snapshot
}

func (s trashServers) catchUp(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	snapshot, err := s.servers.catchUp(ctx, previous)
	if err != nil {
		return nil, err
	}
	return s.withState(ctx, snapshot), nil
}

// UpdateStatus notes what the write has removed, however it is answered.
func (s trashServers) UpdateStatus(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	stream := s.stream(from.Name)
	written, err := s.servers.UpdateStatus(ctx, from, want)
	for _, t := range from.Tags {
		for position, revision := range t.Revisions {
			if removed := (worldUser{stream, t.Name, revision.Digest, revision}); !removed.isListed() {
				s.sim.promises = append(s.sim.promises, promise{removed, position == 0, s.now.Add(trashAge - time.Hour)})
			}
		}
	}
	return written, err
}

func (u worldUser) isListed() bool {
	t := u.stream.Tag(u.tag)
	return t != nil && slices.ContainsFunc(t.Revisions, u.revision.Is)
}

// DeleteBlob checks the first invariant for the trash's streams.
func (s trashServers) DeleteBlob(ctx context.Context, blob model.Digest) error {
	for _, stream := range s.sim.objects.streams() {
		for _, t := range stream.Tags {
			if image := s.images[t.Revisions[0].Digest]; image != nil && (image.digest == blob || slices.Contains(image.layers, blob)) && !s.dead {
				s.violate("invariant 1: %s lists %s, whose blob %s is being deleted", stream.Name, image.digest.Short(), blob.Short())
			}
		}
	}
	return s.servers.DeleteBlob(ctx, blob)
}
