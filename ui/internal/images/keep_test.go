package images

import (
	"context"
	"errors"
	"testing"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (c *cluster) deletes(want string) {
	c.Helper()
	if c.Confirm(); c.deleted != want {
		c.Errorf("it deleted %q, want %q", c.deleted, want)
	}
}

func TestKeepAllOutlastsAReloadAndAnotherPolicy(t *testing.T) {
	for name, keys := range map[string]string{"a namespace": "space", "a stream": "enter space", "a filter": "/ ci/builder enter A"} {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, nil)
			d.Press(keys)
			later := snapshotBuilder{newSnapshot()}
			later.stream("ci", "builder", mib, "main:x1 x2 x3 n1")
			pushed, old := later.Streams[3], &later.Streams[2]
			old.Tags[0].Revisions = append(pushed.Tags[0].Revisions, old.Tags[0].Revisions...)
			later.Streams, d.snapshot = later.Streams[:3], later.Snapshot
			d.Press("r - +")
			d.deletes("a4 a7 w4 loose")
		})
	}
}

func TestKeepAllHoldsWhereThePolicyDeletesNothingYet(t *testing.T) {
	d := openCluster(t, nil)
	d.Press("+ + space")
	d.Sees("Kept all of ci.")
	d.Press("- - q")
	d.Sees("not saved")
	d.deletes("a4 a7 w4 loose")
}

func TestAFailedRunLosesNoToggle(t *testing.T) {
	expired := errors.New("the token has expired\nlog in again")
	for _, keys := range []string{"", "esc", "r"} {
		var refusal error
		d := openCluster(t, func(c *cluster, images *Config) {
			remove := images.Delete
			images.CheckRegistry = func(context.Context, *model.Snapshot) error { return refusal }
			images.Reload = func(context.Context, *model.Snapshot, func(model.KindStatus)) (*model.Snapshot, error) {
				return c.snapshot, refusal
			}
			images.Delete = func(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error) {
				if refusal != nil {
					return model.Result{}, refusal
				}
				return remove(ctx, review, emit)
			}
		})
		d.Press(find("a4") + "space")
		refusal = expired
		d.Confirm()
		d.Sees("log in again")
		if d.Press("r q"); d.Exited {
			t.Fatal("one q threw the changes away")
		}
		refusal = nil
		d.Press(keys)
		d.deletes("b4 b5 a7 w4 loose")
		if d.Press("q"); !d.Exited {
			t.Error("q asks about changes that were carried out")
		}
	}
}

func TestARegistryThatFailedIsCheckedAgainAtX(t *testing.T) {
	refusal := errors.New("log in again")
	d := openCluster(t, func(_ *cluster, images *Config) {
		images.CheckRegistry = func(context.Context, *model.Snapshot) error { return refusal }
	})
	d.deletes("")
	refusal = nil
	d.Press("esc")
	d.deletes(policyDeletes)
}

func TestAReloadDecidesAgain(t *testing.T) {
	broken := errors.New("policy.yaml, line 3: unknown key")
	d := openCluster(t, func(_ *cluster, images *Config) {
		images.Redecide = func(review *prune.Review) (*prune.Review, error) {
			policy := review.Policy()
			policy.KeepTagRevisions = 4
			return review.WithPolicy(policy), broken
		}
	})
	d.Press(find("a7") + "space r")
	d.Sees("line 3", "keep 3 per tag")
	broken = nil
	d.Press("r")
	d.deletes("b5 loose")
}
