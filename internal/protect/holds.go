package protect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

const purpose = "protect"

// Hold is one of protect's holds, as it was read.
type Hold struct {
	state.Hold
	// source is nil if the hold is damaged.
	source source
}

// ReadHolds reads a state namespace that is trusted.
func ReadHolds(ctx context.Context, namespace state.Namespace) ([]Hold, error) {
	stored, err := namespace.Holds(ctx, purpose)
	holds := make([]Hold, len(stored))
	for i, hold := range stored {
		holds[i] = verify(hold, namespace.Name)
	}
	return holds, err
}

// verify relies on a hold's name being a checksum of its source and its images.
func verify(stored state.Hold, namespace string) Hold {
	if stored.Damage != nil {
		return Hold{Hold: stored}
	}
	rewritten := state.ShardHolds(purpose, stored.Source, stored.Images)
	s, decoded := decodeSource(stored.Source)
	if !decoded || len(rewritten) != 1 || rewritten[0].Name != stored.Name || !slices.Equal(rewritten[0].Images, stored.Images) {
		stored.Damage = fmt.Errorf("the hold replicaset/%s in %s was damaged or edited", stored.Name, namespace)
		return Hold{Hold: stored}
	}
	return Hold{Hold: stored, source: s}
}

// isHold goes by the name alone, as a snapshot has no labels. It may be that of another context.
func isHold(snapshot *model.Snapshot, user *model.User) bool {
	return user.Kind == "ReplicaSet" && user.Namespace == snapshot.State.Namespace && strings.HasPrefix(user.Name, purpose+"-")
}

// Count returns the number of revisions that the snapshot's holds name.
func Count(snapshot *model.Snapshot) int {
	held := map[string]bool{}
	for i := range snapshot.References {
		if ref := &snapshot.References[i]; isHold(snapshot, ref.User) && ref.User.Source == "" {
			held[ref.Text] = true
		}
	}
	return len(held)
}

// Disregard turns into records the references of each hold whose source was read
// whole, since the snapshot has that need at first hand if it still exists. Any
// other hold stays in use, and says what it is for.
func (r Reading) Disregard(holds []Hold) {
	type verdict struct {
		images []string
		field  string
		whole  bool
	}
	verdicts := map[string]verdict{}
	for _, hold := range holds {
		switch {
		case hold.Damage != nil:
			r.Snapshot.Warnings = append(r.Snapshot.Warnings, fmt.Sprintf("%v, so it keeps its images until `prune-review protect --release %s`", hold.Damage, hold.Name))
		case r.readWhole(hold.source):
			verdicts[hold.Name] = verdict{hold.Images, "held against the ImagePruner for " + hold.source.String(), true}
		default:
			verdicts[hold.Name] = verdict{hold.Images, "held for " + r.unread(hold.source).describe() + ", which this run did not read", false}
		}
	}
	for i := range r.Snapshot.References {
		ref := &r.Snapshot.References[i]
		if !isHold(r.Snapshot, ref.User) {
			continue
		}
		// The hold was listed twice, and may have been edited in between.
		v := verdicts[ref.User.Name]
		if _, verified := slices.BinarySearch(v.images, ref.Text); !verified {
			continue
		}
		// A hold pulls nothing, so it is not broken when its image goes.
		ref.Field, ref.Form = v.field, model.Found
		if v.whole {
			ref.Strength = model.Record
		}
	}
}

func (r Reading) unread(s source) source { return slices.DeleteFunc(slices.Clone(s), r.read) }
