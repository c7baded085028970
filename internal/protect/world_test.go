package protect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var (
	today     = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	shopAPI   = model.StreamName{Namespace: "shop", Name: "api"}
	listFile  = Input{Type: File, Name: "/srv/list.txt", User: "alice"}
	pinsFile  = Input{Type: File, Name: "/srv/policy.yaml", User: "alice"}
	errKilled = errors.New("killed")
)

// replicaSets is an API server that has nothing else.
type replicaSets struct {
	objects map[string]appsv1.ReplicaSet
	// killAt is the request, from 1, that is served but never answered. None follows it.
	killAt, requests int
}

func (s *replicaSets) Call(_ context.Context, method, address string, body []byte) ([]byte, error) {
	if s.requests++; s.killAt > 0 && s.requests > s.killAt {
		return nil, errKilled
	}
	reply, err := s.serve(method, path.Base(address), body)
	if s.requests == s.killAt {
		return nil, errKilled
	}
	return reply, err
}

func (s *replicaSets) serve(method, name string, body []byte) ([]byte, error) {
	switch object, exists := s.objects[name]; {
	case method == http.MethodDelete:
		delete(s.objects, name)
		return nil, nil
	case method != http.MethodGet:
		err := json.Unmarshal(body, &object)
		s.objects[object.Name] = object
		return body, err
	case exists:
		return json.Marshal(object)
	}
	return json.Marshal(appsv1.ReplicaSetList{Items: slices.Collect(maps.Values(s.objects))})
}

// The places in which a need is written.
const (
	inTask = iota
	inList
	inPolicy
	inAnnotation
	places
)

// world is one tag, those who need its revisions, and the holds.
type world struct {
	api       replicaSets
	revisions []model.Revision // newest first
	needs     [places]map[model.Digest]bool
	pushes    int
}

func newWorld() *world {
	w := &world{api: replicaSets{objects: map[string]appsv1.ReplicaSet{}}}
	for place := range w.needs {
		w.needs[place] = map[model.Digest]bool{}
	}
	return w
}

func (w *world) namespace() state.Namespace { return state.In(&w.api, "") }

func (w *world) push() model.Digest {
	w.pushes++
	revision := model.Revision{Digest: model.DigestOf(fmt.Append(nil, w.pushes)), Created: today.AddDate(-1, 0, 0).Add(time.Duration(w.pushes) * time.Second)}
	w.revisions = slices.Insert(w.revisions, 0, revision)
	return revision.Digest
}

func (w *world) lists(digest model.Digest) bool {
	return slices.ContainsFunc(w.revisions, func(r model.Revision) bool { return r.Digest == digest })
}

func (w *world) heldImages() map[string]bool {
	held := map[string]bool{}
	for _, set := range w.api.objects {
		for _, container := range set.Spec.Template.Spec.Containers {
			held[container.Image] = true
		}
	}
	return held
}

// runOC is oc adm prune images: it keeps the newest revisions, and what a ReplicaSet names.
func (w *world) runOC(keep int) {
	held, position := w.heldImages(), 0
	w.revisions = slices.DeleteFunc(w.revisions, func(r model.Revision) bool {
		position++
		return position > keep && !held[state.HeldImage(shopAPI, r.Digest)]
	})
}

// read gives what a run makes of the places that it sees.
func (w *world) read(sees [places]bool) (Reading, model.Policy) {
	s := &model.Snapshot{Taken: today, Cluster: model.Cluster{User: "alice"}, State: model.StateNamespace{Namespace: state.DefaultNamespace, Trusted: true}}
	s.Streams = []model.Stream{{Name: shopAPI, Tags: []model.Tag{{Name: "latest", Revisions: slices.Clone(w.revisions)}}}}
	for _, revision := range w.revisions {
		s.Images = append(s.Images, model.Image{Digest: revision.Digest, Created: revision.Created, Origin: shopAPI, Managed: true})
	}
	for _, set := range w.api.objects {
		user := &model.User{ObjectID: model.ObjectID{Group: "apps", Kind: "ReplicaSet", Namespace: state.DefaultNamespace, Name: set.Name}, Phase: model.Dormant}
		for _, container := range set.Spec.Template.Spec.Containers {
			s.References = append(s.References, model.Reference{User: user, Text: container.Image, Stock: true})
		}
	}
	name := func(place int, user *model.User) {
		for digest := range w.needs[place] {
			s.References = append(s.References, model.Reference{User: user, Text: state.HeldImage(shopAPI, digest)})
		}
	}
	r, policy := Reading{Snapshot: s, TeamPins: sees[inAnnotation], Pins: map[string][]Input{}}, model.DefaultPolicy()
	s.Kinds = []model.KindStatus{{Resource: "tasks.tekton.dev", State: model.KindSkipped}}
	if sees[inTask] {
		s.Kinds[0].State, s.Kinds[0].Kind = model.KindRead, "Task"
		name(inTask, &model.User{ObjectID: model.ObjectID{Group: "tekton.dev", Kind: "Task", Namespace: "ci", Name: "lint"}})
	}
	if sees[inList] {
		r.Given, r.Files = append(r.Given, listFile), map[string][]Input{listFile.Name: {listFile}}
		name(inList, &model.User{Source: listFile.Name})
	}
	if sees[inPolicy] {
		r.Given, r.Policy = append(r.Given, pinsFile), []Input{pinsFile}
		for digest := range w.needs[inPolicy] {
			pin := model.Pin{Ref: shopAPI.String() + "@" + digest.String()}
			policy.Pins, r.Pins[pin.Ref] = append(policy.Pins, pin), r.Policy
		}
	}
	for digest := range w.needs[inAnnotation] {
		s.Streams[0].Keep += digest.String() + "\n"
	}
	policy.IgnoreTeamPins = !sees[inAnnotation]
	return r, policy
}

func (w *world) review(sees [places]bool) (*prune.Review, Reading, []Hold, error) {
	reading, policy := w.read(sees)
	holds, err := ReadHolds(context.Background(), w.namespace())
	reading.Disregard(holds)
	return prune.New(reading.Snapshot, policy), reading, holds, err
}

// protect is killed at that request, unless it is 0.
func (w *world) protect(sees [places]bool, killAt int) error {
	w.api.requests, w.api.killAt = 0, killAt
	defer func() { w.api.killAt = 0 }()
	review, reading, holds, err := w.review(sees)
	if err != nil {
		return err
	}
	plan, err := NewPlan(review, reading, holds, Release{})
	if err != nil {
		return err
	}
	return plan.Write(context.Background(), w.namespace())
}

func (w *world) prune(sees [places]bool) error {
	review, _, _, err := w.review(sees)
	w.revisions = nil
	for e := range prune.Entry(review.Len()) {
		if row := review.Row(e); row.Verdict != model.VerdictDelete {
			w.revisions = append(w.revisions, model.Revision{Digest: row.Digest, Created: row.Created})
		}
	}
	return err
}

var seesAll = [places]bool{true, true, true, true}
