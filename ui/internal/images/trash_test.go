package images

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

// fakeTrash records what the screen asks of it.
type fakeTrash struct {
	restored []model.Trashed
	// runs holds the trash's age in each run.
	runs []model.Duration
}

func (*fakeTrash) OpensFirst() bool { return false }

func (f *fakeTrash) Restore(_ context.Context, items []model.Trashed) (int, error) {
	f.restored = items
	return len(items), nil
}

func (f *fakeTrash) attach(config *Config) {
	config.Trash = f
	config.Delete = func(_ context.Context, review *prune.Review, _ func(model.Event)) (model.Result, error) {
		f.runs = append(f.runs, review.Policy().Trash)
		return model.Result{Trashed: review.Summary().DeleteRevisions, TrashedUntil: review.Snapshot().Taken}, nil
	}
}

func TestTHasTheGuardsOfY(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*Config)
		wait    time.Duration
		after   string
		trashes bool
	}{
		"on its own":      {wait: screen.ReadingTime, trashes: true},
		"too soon":        {},
		"with other keys": {wait: screen.ReadingTime, after: "j"},
		"read-only":       {wait: screen.ReadingTime, change: func(config *Config) { config.ReadOnly = "--read-only is set" }},
		"with no trash":   {wait: screen.ReadingTime, change: func(config *Config) { config.Trash = nil }},
		"stopped": {wait: screen.ReadingTime, change: func(config *Config) {
			config.Obstacles = func(*prune.Review) []error { return []error{errors.New("over the limit")} }
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var trash fakeTrash
			d := openCluster(t, func(_ *cluster, config *Config) {
				if trash.attach(config); c.change != nil {
					c.change(config)
				}
			})
			d.Press("x")
			d.Wait(c.wait)
			d.Send(screentest.KeyMsg("t"))
			if c.after != "" {
				d.Send(screentest.KeyMsg(c.after))
			}
			d.Wait(screen.TypingGap)
			if trashed := len(trash.runs) > 0; trashed != c.trashes || trashed && trash.runs[0] != defaultTrashAge {
				t.Errorf("the runs were %v:\n%s", trash.runs, d.App.View())
			}
		})
	}
}

func TestYMovesToTheTrashOfThePolicy(t *testing.T) {
	var trash fakeTrash
	age := model.Duration(48 * time.Hour)
	d := openCluster(t, func(c *cluster, config *Config) {
		trash.attach(config)
		config.Load = func(context.Context, func(model.KindStatus)) (*prune.Review, error) {
			return prune.New(c.snapshot, model.DefaultPolicy()).WithTrash(age), nil
		}
	})
	d.Press("x")
	d.Sees("can be restored for 2d", "y move to the trash")
	d.Lacks("CANNOT BE UNDONE")
	d.Confirm()
	d.Sees("Moved to the trash of prod", "to the trash, until")
	d.Lacks("Deleted")
	if len(trash.runs) != 1 || trash.runs[0] != age {
		t.Errorf("the runs were %v", trash.runs)
	}
}

func TestTheTrashTabShowsOldNamesAndRestores(t *testing.T) {
	var trash fakeTrash
	d := openCluster(t, func(c *cluster, config *Config) {
		trash.attach(config)
		stream, shard := c.snapshot.Streams[0], model.TrashShard{Name: "trash-00000001-0000"}
		for _, name := range []string{"pr-1", "pr-2"} {
			snapshotBuilder{c.snapshot}.image(stream.Name, name, 720*time.Hour, 5<<20)
			shard.Entries = append(shard.Entries, model.TrashEntry{
				Stream: stream.Name, UID: stream.UID, Before: &model.Tag{Name: name, Revisions: []model.Revision{{Digest: digestOf(name)}}}, Digest: digestOf(name),
				User: "alice", Reason: "tag removed", Trashed: c.snapshot.Taken.Add(-24 * time.Hour), Until: c.snapshot.Taken.Add(72 * time.Hour),
			})
		}
		c.snapshot.State = model.StateNamespace{Namespace: "prune-review", Trusted: true, Trash: []model.TrashShard{shard}}
	})
	d.Press("4")
	d.Golden("trash")
	d.Press("j R")
	d.Sees("Restore 1 revision?")
	d.Press("y")
	if len(trash.restored) != 1 || trash.restored[0].Tag() != "pr-2" {
		t.Errorf("it restored %v", trash.restored)
	}
}
