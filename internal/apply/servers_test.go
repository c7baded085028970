package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/prune-review/prune-review/model"
)

var testCluster = model.Cluster{Server: "https://api.test:6443"}

// bug is a fault that a test puts in, to show that the simulation finds it.
type bug string

const (
	noCatchUp     bug = "catching up returns the old snapshot"
	blindWrite    bug = "a stream write ignores the resourceVersion"
	lyingRegistry bug = "a failed blob delete counts as done"
	hiddenFailure bug = "an unreadable kind looks empty"
	lostJournal   bug = "the next run ignores unfinished journals"
	greedyWrite   bug = "a stream write drops a tag's oldest revision too"
)

// servers is what one run sees of a world. It injects faults, lets users act
// between requests, and checks the invariants after each one.
type servers struct {
	*world
	bug bug
	// One request in faults fails, and after one in bustle a user acts; 0 is never.
	faults, bustle int
	// stopAt is the request at which the run is killed, or else interrupted.
	stopAt    int
	interrupt context.CancelFunc
	journal   string
	races     races

	approvedRevisions map[string]bool
	approvedContent   map[model.Digest]bool
	// known is how many users existed before the run.
	known int

	requests   int
	dead       bool
	lastBreath []byte // the journal at the moment of the kill
	unreadable bool
	violation  error
}

var (
	errKilled = errors.New("killed")
	errFlaky  = &model.TransientError{Err: errors.New("503")}
)

func (s *servers) oneIn(n int) bool { return n > 0 && s.rand.IntN(n) == 0 }

func (s *servers) violate(format string, args ...any) {
	s.violation = cmp.Or(s.violation, fmt.Errorf(format, args...))
}

// serve handles one request. It may be refused, or applied with the reply lost.
func (s *servers) serve(effect func() error) error {
	if s.dead {
		return errKilled
	}
	s.requests++
	var err error
	switch failure := pick(s.world, []error{errFlaky, errFlaky, model.ErrForbidden}); {
	case !s.oneIn(s.faults):
		err = effect()
	case errors.Is(failure, errFlaky) && s.oneIn(2):
		err = cmp.Or(effect(), failure)
	default:
		err = failure
	}
	s.check()
	if s.requests == s.stopAt && s.interrupt != nil {
		s.interrupt()
	} else if s.requests == s.stopAt {
		s.dead, s.watcher = true, nil
		s.lastBreath, _ = os.ReadFile(s.journal)
		return errKilled
	}
	s.race()
	s.maybeAct()
	return err
}

func (s *servers) maybeAct() {
	if s.violation == nil && s.oneIn(s.bustle) {
		s.act()
	}
}

func (s *servers) check() {
	s.violation = cmp.Or(s.violation, s.sound())
	for _, user := range s.users[:s.known] {
		if !s.serves(user) {
			s.violate("a user from before the run cannot pull %s", user.reference(0).Text)
		}
	}
}

// deleting checks the second and the fourth invariant.
func (s *servers) deleting(what string, approved bool) {
	if !approved {
		s.violate("invariant 2: %s was not approved", what)
	}
	if s.unreadable {
		s.violate("invariant 4: %s was deleted while a kind was unread", what)
	}
}

func revisionLabel(stream model.StreamName, tag string, revision model.Revision) string {
	return fmt.Sprint(stream, ":", tag, "@", revision.Digest.Short(), " of ", revision.Created.Unix())
}

func (s *servers) catchUp(_ context.Context, previous *model.Snapshot) (snapshot *model.Snapshot, err error) {
	if s.bug == noCatchUp {
		return previous, nil
	}
	if s.dead {
		return nil, errKilled
	}
	snapshot = s.snapshot(s.maybeAct)
	if s.unreadable = s.oneIn(3 * s.faults); s.unreadable {
		snapshot.References = nil
		if s.bug != hiddenFailure {
			snapshot.Kinds = []model.KindStatus{{Resource: "deployments.apps", State: model.KindFailed}}
		}
	}
	return snapshot, nil
}

func (s *servers) stream(name model.StreamName) *worldStream {
	return s.streams[slices.IndexFunc(s.streams, func(stream *worldStream) bool { return stream.Name == name })]
}

func (s *worldStream) copy() model.StreamCopy {
	return model.StreamCopy{Stream: s.Stream, Document: []byte(strconv.Itoa(s.version))}
}

func (s *servers) GetStream(_ context.Context, name model.StreamName) (stream model.StreamCopy, err error) {
	err = s.serve(func() error { stream = s.stream(name).copy(); return nil })
	return stream, err
}

// update writes one half of a stream's tags, and leaves the other as it is.
func (s *servers) update(from model.StreamCopy, want []model.Tag, take func(to *model.Tag, from model.Tag)) (written model.StreamCopy, err error) {
	err = s.serve(func() error {
		stream := s.stream(from.Name)
		if string(from.Document) != strconv.Itoa(stream.version) && s.bug != blindWrite {
			return model.ErrConflict
		}
		next := model.Stream{Tags: slices.Clone(stream.Tags)}
		for _, t := range want {
			if next.Tag(t.Name) == nil {
				next.Tags = append(next.Tags, model.Tag{Name: t.Name})
			}
			take(next.Tag(t.Name), t)
		}
		for _, t := range stream.Tags {
			for _, revision := range t.Revisions {
				if label := revisionLabel(stream.Name, t.Name, revision); !slices.ContainsFunc(next.Tag(t.Name).Revisions, revision.Is) {
					s.deleting(label, s.approvedRevisions[label])
				}
			}
		}
		stream.Tags = slices.DeleteFunc(next.Tags, func(t model.Tag) bool { return t.Spec == nil && len(t.Revisions) == 0 })
		s.changed(stream)
		written = stream.copy()
		return nil
	})
	return written, err
}

func (s *servers) UpdateSpec(_ context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	return s.update(from, want, func(to *model.Tag, from model.Tag) { to.Spec = from.Spec })
}

func (s *servers) UpdateStatus(_ context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	return s.update(from, want, func(to *model.Tag, from model.Tag) {
		if to.Revisions = from.Revisions; s.bug == greedyWrite {
			to.Revisions = to.Revisions[:max(0, len(to.Revisions)-1)]
		}
	})
}

func (s *servers) DeleteImage(_ context.Context, digest model.Digest, uid string) error {
	return s.serve(func() error {
		switch image := s.images[digest]; {
		case image == nil:
			return model.ErrNotFound
		case image.uid != uid:
			return model.ErrConflict
		}
		s.deleting("image "+digest.Short(), s.approvedContent[digest])
		delete(s.images, digest)
		return nil
	})
}

func (s *servers) CheckDelete(context.Context) error { return s.serve(func() error { return nil }) }

func (s *servers) DeleteLayerLink(ctx context.Context, _ model.StreamName, _ model.Digest) error {
	return s.CheckDelete(ctx)
}

func (s *servers) DeleteManifestLink(ctx context.Context, _ model.StreamName, _ model.Digest) error {
	return s.CheckDelete(ctx)
}

func (s *servers) DeleteBlob(_ context.Context, blob model.Digest) error {
	err := s.serve(func() error {
		s.deleting("blob "+blob.Short(), s.approvedContent[blob])
		delete(s.blobs, blob)
		return nil
	})
	if s.bug == lyingRegistry && !s.dead {
		return nil
	}
	return err
}
