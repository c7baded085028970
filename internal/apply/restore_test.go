package apply

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// untagged removes the revisions a and b, and returns what would restore them.
func (s *scenario) untagged() *Restoration {
	s.job.Policy.UntagOnly = true
	s.run()
	s.wantSuccess()
	log, err := journal.Read(s.result.Journal)
	if err != nil {
		s.t.Fatal(err)
	}
	return &Restoration{Log: log, HasBlob: func(_ context.Context, _ model.StreamName, blob model.Digest) (bool, error) {
		return s.blobs[blob], nil
	}}
}

func TestRestoreRefusesWhatCannotBePulled(t *testing.T) {
	checking := func(refusal string, restored int, damage func(*scenario, *Restoration)) func(*scenario) {
		return func(s *scenario) {
			restoration := s.untagged()
			damage(s, restoration)
			if restoration.Snapshot == nil {
				restoration.Snapshot = s.snapshot(func() {})
			}
			found, err := restoration.Check(s.t.Context())
			count := 0
			for _, removal := range found.Removals {
				count += removal.Len()
			}
			if got := fmt.Sprint(found.Refused, found.Unverified); err != nil || count != restored || !strings.Contains(got, refusal) {
				s.t.Errorf("it restores %d, and says %s, %v", count, got, err)
			}
		}
	}
	unanswered := func(context.Context, model.StreamName, model.Digest) (bool, error) {
		return false, errors.New("no answer")
	}
	runScenarios(t, map[string]func(*scenario){
		"nothing is lost":     checking("[] <nil>", 2, func(*scenario, *Restoration) {}),
		"its Image":           checking("its image is gone", 1, func(s *scenario, _ *Restoration) { delete(s.images, s.a.digest) }),
		"a layer":             checking("lost the blob", 1, func(s *scenario, _ *Restoration) { delete(s.blobs, s.a.layers[0]) }),
		"a platform":          checking("the index has lost", 1, func(s *scenario, _ *Restoration) { s.images[s.a.digest].children = []model.Digest{s.unique()} }),
		"its stream":          checking("its stream was deleted", 0, func(s *scenario, _ *Restoration) { s.streams = s.streams[1:] }),
		"the stream is a new": checking("its stream was deleted", 0, func(s *scenario, _ *Restoration) { s.app.UID = "another" }),
		"its manifest, by this journal": checking("lost the blob", 1, func(s *scenario, r *Restoration) {
			r.Log.Blobs = []model.Digest{s.a.digest}
		}),
		"a layer, by another journal, and the registry cannot tell": checking("no answer", 1, func(s *scenario, r *Restoration) {
			r.Others, r.HasBlob = []*journal.Log{{Blobs: s.a.layers}}, unanswered
		}),
		"a layer that was deleted is there again": checking("[] <nil>", 2, func(s *scenario, r *Restoration) { r.Log.Blobs = s.a.layers }),
		"an imported image needs no stored blob": checking("[] <nil>", 2, func(s *scenario, r *Restoration) {
			clear(s.blobs)
			r.Snapshot = s.snapshot(func() {})
			for i := range r.Snapshot.Images {
				r.Snapshot.Images[i].Managed = false
			}
		}),
		"it had no Image before the run": checking("[] <nil>", 1, func(s *scenario, r *Restoration) {
			delete(s.images, s.a.digest)
			r.Log.Removals[0].Imageless = []model.Digest{s.a.digest}
		}),
		"only a link": checking("[] <nil>", 2, func(s *scenario, r *Restoration) {
			delete(s.blobs, s.a.layers[0])
			r.Log.Links = s.a.layers
		}),
		"a copied tag has its links elsewhere": checking("[] <nil>", 2, func(s *scenario, r *Restoration) {
			s.images[s.a.digest].origin, s.images[s.b.digest].origin = s.web.Name, s.web.Name
			r.HasBlob = func(_ context.Context, stream model.StreamName, _ model.Digest) (bool, error) {
				return stream == s.web.Name, nil
			}
		}),
	})
}

func TestRestoreSaysWhatItDidNotWrite(t *testing.T) {
	writing := func(want error, trouble func(*scenario)) func(*scenario) {
		return func(s *scenario) {
			restoration := s.untagged()
			trouble(s)
			err := restoration.Write(s.ctx, s, restoration.Log.Removals, func(model.Removal) { s.t.Error("it counts as restored") })
			if !errors.Is(err, want) || len(s.app.Tags[0].Revisions) != 1 {
				s.t.Errorf("got %v, and the tag has %v", err, s.app.Tags[0].Revisions)
			}
		}
	}
	runScenarios(t, map[string]func(*scenario){
		"the stream was made anew": writing(errStreamReplaced, func(s *scenario) { s.app.UID = "another" }),
		"it is interrupted":        writing(context.Canceled, func(s *scenario) { s.cancel() }),
	})
}

func TestNoEarlierRemovalComesBackPastOneThatFailed(t *testing.T) {
	for name, write := range map[string]func(*oldTag, []model.Removal){
		"restore": func(o *oldTag, removals []model.Removal) {
			_ = Restoration{}.Write(t.Context(), o, removals, func(model.Removal) {})
		},
		"a run": func(o *oldTag, removals []model.Removal) {
			job := o.job()
			newRun(job).putBack(t.Context(), prune.New(job.Snapshot, job.Policy), removals)
		},
	} {
		o := newOldTag(t)
		var lastFirst []model.Removal
		for _, digest := range []model.Digest{o.app.Tag("new").Revisions[0].Digest, o.old} {
			before := model.Tag{Name: "reused", Revisions: []model.Revision{{Digest: digest}}}
			lastFirst = append(lastFirst, model.Removal{Stream: o.app.Name, UID: o.app.UID, Tags: []model.TagRemoval{{Before: before, Removed: []int{0}}}})
		}
		o.beforeWrite = failOnly(1, errKindDown)
		if write(o, lastFirst); o.app.Tag("reused") != nil {
			t.Errorf("%s moved the tag to its earlier image", name)
		}
	}
}
