package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/protect"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const trashAge = 6 * time.Hour

// trashSimulation is troubled runs with a trash, each on a new machine, with
// protect and then oc adm prune images between any two.
type trashSimulation struct {
	*simulation
	objects  stateObjects
	promises []promise
	restored int
}

func newTrashSimulation(seed uint64, folder string, b bug) *trashSimulation {
	s := &trashSimulation{simulation: newSimulation(seed, folder, b), objects: stateObjects{}}
	s.policy.Trash = model.Duration(trashAge)
	return s
}

func (s *trashSimulation) see(with *servers) trashServers {
	with.world, with.bug = s.world, s.bug
	return trashServers{with, s}
}

func (s *trashSimulation) quietReview() *prune.Review {
	return prune.New(s.see(&servers{}).withState(context.Background(), s.snapshot(func() {})), s.policy)
}

// prepare returns a job on a machine that has no journal of earlier runs.
func (s *trashSimulation) prepare(with *servers) (Job, error) {
	review, seen := s.quietReview(), s.see(with)
	with.approve(review)
	for with.known < len(s.users) && s.serves(s.users[with.known]) {
		with.known++
	}
	s.journals = nil
	if err := errors.Join(os.RemoveAll(s.folder), os.Mkdir(s.folder, 0o700)); err != nil {
		return Job{}, err
	}
	job, err := s.job(with, review)
	job.CatchUp, job.Cluster, job.Registry, job.Trash = seen.catchUp, seen, seen, seen.store()
	return job, err
}

func (s *trashSimulation) prune(with *servers) error {
	job, err := s.prepare(with)
	if err != nil {
		return err
	}
	result, err := Run(context.Background(), job)
	s.deleted.Revisions += result.Counts.Revisions
	s.deleted.Blobs += result.Counts.Blobs
	return errors.Join(err, job.Journal.Close())
}

func (s *trashSimulation) restore(with *servers, wanted func(model.Trashed) bool) error {
	job, err := s.prepare(with)
	if err != nil {
		return err
	}
	_, err = RestoreTrash(context.Background(), job, TrashRestoration{
		Confirm: true, Restored: func(model.Trashed) { s.restored++ },
		Select: func(all []model.Trashed) ([]model.Trashed, error) {
			return slices.DeleteFunc(all, func(item model.Trashed) bool {
				return item.Before == nil || item.Status == model.TrashReturned || !wanted(item)
			}), nil
		},
	})
	return errors.Join(err, job.Journal.Close())
}

// protect writes the holds. oc sees none of the world's users, so only these keep their images.
func (s *trashSimulation) protect() error {
	ctx, seen := context.Background(), s.see(&servers{})
	snapshot, namespace := seen.withState(ctx, s.snapshot(func() {})), seen.store().Namespace
	for i := range s.users {
		snapshot.References[i].User.Group = "apps"
	}
	snapshot.Kinds = []model.KindStatus{{Resource: "deployments.apps", State: model.KindRead}}
	holds, err := protect.ReadHolds(ctx, namespace)
	if err != nil {
		return err
	}
	reading := protect.Reading{Snapshot: snapshot}
	reading.Disregard(holds)
	plan, err := protect.NewPlan(prune.New(snapshot, s.policy), reading, holds, protect.Release{})
	if err != nil {
		return err
	}
	return plan.Write(ctx, namespace)
}

// oc follows oc adm prune images --keep-younger-than=0s.
func (s *trashSimulation) oc(keepRevisions int) {
	held := map[string]bool{}
	for _, ref := range s.objects.holds() {
		_, repository, _ := strings.Cut(ref.Text, "/")
		held[repository] = true
	}
	kept := map[model.Digest]bool{}
	var keep func(model.Digest)
	keep = func(digest model.Digest) {
		if image := s.images[digest]; image != nil {
			kept[digest] = true
			for _, child := range image.children {
				keep(child)
			}
		}
	}
	filter := func(stream model.Stream) (tags []model.Tag) {
		for _, t := range stream.Tags {
			next := model.Tag{Name: t.Name, Spec: t.Spec}
			for position, revision := range t.Revisions {
				if position < keepRevisions || held[stream.Name.String()+"@"+revision.Digest.String()] || position == 0 && held[stream.Name.String()+":"+t.Name] {
					next.Revisions = append(next.Revisions, revision)
					keep(revision.Digest)
				}
			}
			if len(next.Revisions) > 0 {
				tags = append(tags, next)
			}
		}
		return tags
	}
	for _, stream := range s.streams {
		stream.Tags = filter(stream.Stream)
		s.changed(stream)
	}
	for _, stream := range s.objects.streams() {
		filter(stream)
	}
	maps.DeleteFunc(s.images, func(digest model.Digest, _ *worldImage) bool { return !kept[digest] })
	for blob := range s.orphans() {
		delete(s.blobs, blob)
	}
}

// keptPromises fails if a removed revision has lost anything before its time.
func (s *trashSimulation) keptPromises() error {
	s.promises = slices.DeleteFunc(s.promises, func(p promise) bool { return p.isListed() || s.now.After(p.until) })
	for _, p := range s.promises {
		if err := s.whole(p.digest, nil); err != nil {
			return fmt.Errorf("%s:%s is in the trash, but %w", p.stream.Name, p.tag, err)
		}
	}
	return nil
}

// comeIntoUse lets a workload name something in the trash.
func (s *trashSimulation) comeIntoUse() {
	if len(s.promises) == 0 {
		return
	}
	p := pick(s.world, s.promises)
	if t := p.stream.Tag(p.tag); !p.newest || t != nil && len(t.Revisions) > 0 || s.rand.IntN(2) == 0 {
		p.tag = ""
	}
	s.users = append(s.users, p.worldUser)
}

// askForTheDying names an image whose deletion was cut short. No run may list it again.
func (s *trashSimulation) askForTheDying() error {
	users := s.users
	defer func() { s.users = users }()
	for _, item := range s.quietReview().Trash() {
		if s.whole(item.Digest, nil) != nil && s.images[item.Digest] != nil && item.Before != nil {
			s.users = append(slices.Clone(s.users), worldUser{stream: s.see(&servers{}).stream(item.Stream), digest: item.Digest})
		}
	}
	if len(s.users) == len(users) {
		return nil
	}
	quiet := &servers{}
	return cmp.Or(s.prune(quiet), quiet.violation)
}

func (s *trashSimulation) round() error {
	trouble := &servers{faults: pick(s.world, []int{0, 0, 8, 25}), bustle: pick(s.world, []int{0, 4, 12}), stopAt: s.rand.IntN(90)}
	if s.rand.IntN(4) == 0 {
		_ = s.restore(trouble, func(model.Trashed) bool { return s.rand.IntN(2) == 0 }) // it may fail, and must break nothing
	} else {
		_ = s.prune(trouble)
	}
	if err := cmp.Or(trouble.violation, s.askForTheDying(), s.keptPromises()); err != nil {
		return err
	}
	if s.bug != lostProtection {
		if err := s.protect(); err != nil {
			return err
		}
	}
	s.oc(s.rand.IntN(4))
	if err := cmp.Or(s.sound(), s.keptPromises()); err != nil {
		return fmt.Errorf("after oc: %w", err)
	}
	if s.rand.IntN(2) == 0 {
		s.comeIntoUse()
	}
	for range s.rand.IntN(8) {
		s.act()
	}
	s.now = s.now.Add(time.Duration(s.rand.IntN(8)) * time.Hour)
	return nil
}

// settle checks that quiet runs serve every user, restore all that was promised, and in time leave nothing behind.
func (s *trashSimulation) settle() error {
	quietly := func(do func(*servers) error) error {
		quiet := &servers{}
		return cmp.Or(do(quiet), quiet.violation, s.keptPromises())
	}
	if err := quietly(s.prune); err != nil {
		return fmt.Errorf("the quiet run: %w", err)
	}
	for _, user := range s.users {
		if !s.serves(user) {
			return fmt.Errorf("in the end a user cannot pull %s", user.reference(0).Text)
		}
	}
	if err := quietly(func(with *servers) error {
		return s.restore(with, func(item model.Trashed) bool { return !item.Deleting })
	}); err != nil {
		return fmt.Errorf("the last restore: %w", err)
	}
	if len(s.promises) > 0 {
		return fmt.Errorf("%s:%s did not come back", s.promises[0].stream.Name, s.promises[0].tag)
	}
	s.users = nil
	if err := s.protect(); err != nil {
		return err
	}
	for range 4 {
		if err := quietly(s.prune); err != nil {
			return fmt.Errorf("expiry: %w", err)
		}
		s.now = s.now.Add(2 * trashAge)
	}
	for at := range s.objects {
		if strings.Contains(at, "/trash-") {
			return fmt.Errorf("%s is left when all has expired", at)
		}
	}
	return nil
}

func (s *trashSimulation) simulate() error {
	for i := range 2 + s.rand.IntN(4) {
		if err := s.round(); err != nil {
			return fmt.Errorf("round %d: %w", i, err)
		}
	}
	return s.settle()
}

func TestTrashSimulation(t *testing.T) {
	var revisions, blobs, restored, failures int
	count, folder := *seeds/10, t.TempDir()
	for seed := uint64(0); seed < count && failures < 10; seed++ {
		s := newTrashSimulation(seed, folder, "")
		if err := s.simulate(); err != nil {
			failures++
			t.Errorf("seed %d: %v", seed, err)
		}
		revisions, blobs, restored = revisions+s.deleted.Revisions, blobs+s.deleted.Blobs, restored+s.restored
	}
	t.Logf("%d seeds trashed %d revisions, restored %d and deleted %d blobs", count, revisions, restored, blobs)
	if min(revisions, blobs, restored) < int(count) {
		t.Error("too little happened for the invariants to mean anything")
	}
}

func TestTrashSimulationFindsBugs(t *testing.T) {
	for _, b := range []bug{lostHolds, lostListings, stuckListings, forgottenMarks, lostProtection} {
		t.Run(string(b), func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(500) {
				if err := newTrashSimulation(seed, t.TempDir(), b).simulate(); err != nil {
					t.Logf("seed %d: %v", seed, err)
					return
				}
			}
			t.Error("no seed found the bug")
		})
	}
}
