package prune

import (
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// listedDigest is what a plan says of one digest.
type listedDigest struct {
	digest model.Digest
	// grant counts only if deletesImage says so.
	grant grant
	// imageGoes and imageStays are its actions under "images". An edited plan may have both.
	imageGoes, imageStays bool
	// revisionStays is set if a revision of it is kept.
	revisionStays bool
}

func (d *listedDigest) deletesImage() bool { return d.imageGoes && !d.imageStays }

// digestTable holds each digest of a plan once.
type digestTable struct {
	all   []listedDigest
	index seq.Index[model.Digest]
}

func (t *digestTable) digestAt(position int) model.Digest { return t.all[position].digest }

// position is -1 for a digest that the plan does not list.
func (t *digestTable) position(digest model.Digest) int { return t.index.Find(digest, t.digestAt) }

// find returns nil for a digest that the plan does not list.
func (t *digestTable) find(digest model.Digest) *listedDigest {
	if position := t.position(digest); position >= 0 {
		return &t.all[position]
	}
	return nil
}

// add returns the position of a digest, which it adds if it is new.
func (t *digestTable) add(digest model.Digest) int {
	position := t.position(digest)
	if position < 0 {
		position, t.all = len(t.all), append(t.all, listedDigest{digest: digest})
		t.index.Add(position, t.digestAt)
	}
	return position
}

// edit is add for a digest that is to be changed at once.
func (t *digestTable) edit(digest model.Digest) *listedDigest {
	position := t.add(digest)
	return &t.all[position]
}

func (t *digestTable) grantImage(digest model.Digest, g grant) {
	listed := t.edit(digest)
	listed.imageGoes, listed.grant = true, g
}
