package extract

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// searchAgain reads an object as if its kind were unknown, so that a slip in a
// known kind loses nothing. The object's references start at first.
func (v *visit) searchAgain(kind Kind, object wire.Value, first int) {
	byText := map[string][]model.Reference{}
	for _, ref := range v.References[first:] {
		byText[ref.Text] = append(byText[ref.Text], ref)
	}
	v.known, v.emitted, v.thorough = emptied(v.known), emptied(v.emitted), true
	c := cursor{visit: v, searched: true}
	if kind.isRecord != nil && kind.isRecord(object) {
		c.strength = model.Record
	}
	second := len(v.References)
	search(c, object)
	added := slices.DeleteFunc(v.References[second:], func(mention model.Reference) bool {
		return slices.ContainsFunc(byText[mention.Text], func(ref model.Reference) bool { return covers(ref, mention) })
	})
	v.References = v.References[:second+len(added)]
}

// covers reports whether a mention of the same text adds nothing to a reference.
func covers(ref, mention model.Reference) bool {
	sameField := strings.HasPrefix(ref.Field, mention.Field)
	switch {
	case mention.Form == model.WholeStream:
		return false
	case ref.Form == model.PullSpec, ref.Form == model.Found:
		return sameField || ref.Strength != model.Record && mention.Form == model.Found && ref.Namespace == mention.Namespace
	}
	// A pull spec in the place of a stream's name is a slip.
	return sameField && (ref.Form == mention.Form || !strings.Contains(ref.Text, "/"))
}

// searchIncomplete finds what names only a part of a reference.
func (c cursor) searchIncomplete(v wire.Value) {
	if !v.IsText() {
		c.collectParts(v)
	} else if mayNameImage(v.Bytes()) {
		c.emitOpenTags(v, v.String(), isImageKey(v.Key()) || string(v.Key()) == "name")
	}
}
