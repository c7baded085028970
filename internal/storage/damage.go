package storage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Damage is a pushed Image that lacks a blob.
type Damage struct {
	Image   *model.Image
	Missing []model.Digest
	// Revisions list the image, or an index above it.
	Revisions []prune.Row
	// Workloads would fail to pull it.
	Workloads []model.Usage
}

// findDamage puts the images with the most workloads first.
func findDamage(listing *Listing, review *prune.Review) (all []Damage) {
	snapshot := review.Snapshot()
	for i := range snapshot.Images {
		image := &snapshot.Images[i]
		if missing := slices.Collect(listing.lacks(snapshot, image)); len(missing) > 0 {
			damage := Damage{Image: image, Missing: missing}
			damage.addAffected(review)
			all = append(all, damage)
		}
	}
	slices.SortFunc(all, func(a, b Damage) int {
		return cmp.Or(cmp.Compare(len(b.Workloads), len(a.Workloads)), cmp.Compare(a.Subject(), b.Subject()))
	})
	return all
}

func (d *Damage) addAffected(review *prune.Review) {
	seen := map[model.ObjectID]bool{}
	for _, entry := range review.Find(model.Target{Digest: d.Image.Digest.String()}) {
		if row := review.Row(entry); row.Tag != "" {
			d.Revisions = append(d.Revisions, row)
		}
		for _, reason := range review.Reasons(entry) {
			for _, usage := range reason.UsedBy {
				if (reason.Rule == model.RuleInUse || reason.Rule == model.RuleMentioned) && !seen[usage.Object()] {
					seen[usage.Object()] = true
					d.Workloads = append(d.Workloads, usage)
				}
			}
		}
	}
}

// Stream is the first that lists the image, or else the one that it was pushed to.
func (d Damage) Stream() model.StreamName {
	if len(d.Revisions) > 0 {
		return d.Revisions[0].Stream
	}
	return d.Image.Origin
}

// Subject names the image as explain takes it.
func (d Damage) Subject() string {
	if d.Stream() == (model.StreamName{}) {
		return d.Image.Digest.String()
	}
	return d.Stream().String() + "@" + d.Image.Digest.String()
}

// Loss says what is missing, as in "lacks the layer 4f2a9c81d7e3".
func (d Damage) Loss() string {
	return "lacks " + text.Some(seq.MapSlice(d.Missing, func(digest model.Digest) string {
		switch digest {
		case d.Image.Digest:
			return "its manifest"
		case d.Image.Config:
			return "its config"
		}
		return "the layer " + digest.Short()
	}), 3)
}

// Tags names the revisions.
func (d Damage) Tags() []string {
	return seq.MapSlice(d.Revisions, func(r prune.Row) string { return text.Revision(r.Stream, r.Tag, r.Position, r.Digest) })
}

// Repair says how to mend it.
func (d Damage) Repair() string {
	const push = "push the same image to %s again, from a node, a mirror or a laptop that still has it"
	switch {
	case len(d.Workloads) > 0:
		return fmt.Sprintf(push+"; or rebuild it and roll its workloads out, before their pods move to another node", d.Stream())
	case slices.ContainsFunc(d.Revisions, func(r prune.Row) bool { return r.Position == 1 }):
		return fmt.Sprintf(push+"; or rebuild it", d.Stream())
	case len(d.Revisions) > 0:
		return fmt.Sprintf("no workload uses it, so delete it with `prune-review images`; to keep it, "+push, d.Stream())
	}
	return "no stream lists it, so `prune-review images` deletes what is left of it"
}
