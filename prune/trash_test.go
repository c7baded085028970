package prune

import (
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

// trashTag moves a tag with one revision to the trash, for that long from today.
func (f *fixture) trashTag(stream, tag string, left time.Duration) {
	s, before := f.stream(stream), *f.tagNamed(stream + ":" + tag)
	s.Tags = slices.DeleteFunc(s.Tags, func(t model.Tag) bool { return t.Name == tag })
	if f.State.Trash == nil {
		f.State = model.StateNamespace{Namespace: "prune-review", Trusted: true, Trash: []model.TrashShard{{Name: "trash-1"}}}
	}
	f.State.Trash[0].Entries = append(f.State.Trash[0].Entries, model.TrashEntry{
		Stream: s.Name, UID: s.UID, Before: &before, Digest: before.Revisions[0].Digest, Trashed: today.Add(-oneDay), Until: today.Add(left),
	})
}

// trashed has the image T of shop/api:old in the trash, and nothing else to delete.
func trashed(left time.Duration) *fixture {
	f := newFixture()
	f.push("shop/api:old", "T", 9*oneDay)
	f.push("shop/api:latest", "L", 2*oneDay)
	f.trashTag("shop/api", "old", left)
	return f
}

func TestWhatLeavesTheTrash(t *testing.T) {
	for name, c := range map[string]struct {
		left   time.Duration
		build  func(*fixture)
		want   string
		status model.TrashStatus
	}{
		"before its time":      {time.Second, func(*fixture) {}, "|", model.TrashWaiting},
		"at its time":          {0, func(*fixture) {}, "| T", model.TrashExpired},
		"in one namespace":     {0, func(f *fixture) { f.policy.Namespace = "shop" }, "|", model.TrashWaiting},
		"when only untagging":  {0, func(f *fixture) { f.policy.UntagOnly = true }, "|", model.TrashWaiting},
		"named by its old tag": {0, func(f *fixture) { f.use(host + "/shop/api:old") }, "|", model.TrashNeeded},
		"imported, and kept":   {0, func(f *fixture) { f.policy.KeepImported, f.Images[0].Managed = true, false }, "|", model.TrashReleased},
		"its stream is gone":   {time.Second, func(f *fixture) { f.Streams = nil }, "| L", model.TrashWaiting},
		"another tag of it goes": {time.Second, func(f *fixture) {
			f.tag("shop/api:pr-1", "T", 8*oneDay)
			f.policy.Rules = []model.TagRule{{Tags: []model.Glob{"pr-*"}, KeepTags: new(0)}}
		}, "T |", model.TrashWaiting},
		"an index with a young platform": {0, func(f *fixture) {
			f.image("shop/api", "P", time.Minute)
			f.Images[0].Children = []model.Child{{Digest: digestOf("P")}}
		}, "| P T", model.TrashExpired},
	} {
		t.Run(name, func(t *testing.T) {
			f := trashed(c.left)
			c.build(f)
			r := f.review()
			f.expect(t, r, c.want)
			if got := r.Trash()[0].Status; got != c.status {
				t.Errorf("it is %s, want %s", got, c.status)
			}
		})
	}
}

func TestARevisionComesBackOnlyToItsOwnStream(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*fixture)
		needed int
	}{
		"the same stream": {func(*fixture) {}, 1},
		"a new stream":    {func(f *fixture) { f.Streams[0].UID = "made anew" }, 0},
		"no stream":       {func(f *fixture) { f.Streams = nil }, 0},
	} {
		f := trashed(0)
		f.use(pinTo("shop/api", "T"))
		c.change(f)
		needed := NeededInTrash(f.snapshot(), f.policy)
		if len(needed) != c.needed {
			t.Errorf("%s: %d are needed, want %d", name, len(needed), c.needed)
		}
		for _, reason := range needed {
			if reason.Rule != model.RuleInUse {
				t.Errorf("%s: the reason is %v", name, reason)
			}
		}
	}
}

func TestAPinBringsARevisionBackUnderItsOwnName(t *testing.T) {
	f := trashed(0)
	f.pin("shop/api:old")
	if reason := NeededInTrash(f.snapshot(), f.policy)[&f.State.Trash[0].Entries[0]]; reason.Rule != model.RulePinned {
		t.Errorf("the reason is %v", reason)
	}
}

func TestExpiryLeavesWhatMovesToTheTrashWhole(t *testing.T) {
	f := trashed(0)
	f.policy.Trash = model.Duration(oneDay)
	// U shares T's layer, and has T's manifest as another.
	moving := f.image("shop/api", "U", 3*oneDay, "T")
	moving.Blobs = append(moving.Blobs, f.Blobs.Add(model.Blob{Digest: digestOf("T")}))
	work := f.review().Work()
	if len(work.Images) != 1 || len(work.Images[0].Blobs) > 0 {
		t.Errorf("it deletes %+v", work.Images)
	}
	for _, s := range work.Streams {
		if len(s.LayerLinks) > 0 {
			t.Errorf("it deletes the links of %s", f.names(s.LayerLinks))
		}
	}
}

func TestWhatWaitsInTheTrashKeepsItsLinks(t *testing.T) {
	f := trashed(time.Second)
	f.image("shop/api", "U", 3*oneDay, "T", "U")
	if got := f.names(f.review().Work().Streams[0].LayerLinks); got != "layer U" {
		t.Errorf("it deletes the links of %q", got)
	}
}

func TestANamesakeOfAShardIsAnOrdinaryStream(t *testing.T) {
	f := trashed(time.Second)
	f.push("shop/trash-1:latest", "N", 3*oneDay)
	f.expect(t, f.review(), "|")
}
