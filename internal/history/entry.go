package history

import (
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Why is the reason for a removal, as the review gave it.
type Why struct {
	Rule    model.Rule `json:"rule,omitzero"`
	Message string     `json:"message,omitzero"`
}

// Entry is a revision that a run removed, or an image that it deleted and that
// none of those revisions listed. Such an image has only a Digest.
type Entry struct {
	Stream  model.StreamName `json:"stream,omitzero"`
	Tag     string           `json:"tag,omitzero"`
	Digest  model.Digest     `json:"digest,omitzero"`
	Created time.Time        `json:"created,omitzero"`
	Why
	// ImageDeleted is set if the same run deleted the image too.
	ImageDeleted bool `json:"imageDeleted,omitzero"`
}

// Key tells entries apart, as model.Revision.Is does the revisions of a tag.
type Key struct {
	stream  model.StreamName
	tag     string
	digest  model.Digest
	created int64
}

// Key returns the entry's identity.
func (e Entry) Key() Key { return Key{e.Stream, e.Tag, e.Digest, e.Created.Unix()} }

// Detail is a run with its entries.
type Detail struct {
	Run      Run
	Entries  []Entry
	Warnings []string
}

// Query picks entries. The zero Query picks all.
type Query struct {
	// Target is a stream, a tag or a digest.
	Target model.Target
	// Text is a part of stream:tag, a pattern for the tag, or the start of a digest.
	Text string
}

// Matches reports whether the query picks the entry.
func (q Query) Matches(e Entry) bool {
	t := q.Target
	switch {
	case t.Digest != "" && !e.Digest.HasPrefix(t.Digest):
		return false
	// An image with no stream is known by its digest alone.
	case t.Stream != (model.StreamName{}) && e.Stream != t.Stream && (t.Digest == "" || e.Tag != ""):
		return false
	case t.Digest == "" && t.Tag != "" && !t.Tag.Match(e.Tag):
		return false
	}
	return q.Text == "" || e.Digest.HasPrefix(q.Text) || model.Glob(q.Text).Match(e.Tag) ||
		strings.Contains(e.Stream.String()+":"+e.Tag, q.Text)
}

// Search reads what a user typed as a reference if it has a tag or a digest after
// its stream, and else as text.
func Search(typed string) Query {
	typed = strings.TrimSpace(typed)
	target, err := model.ParseTarget(typed)
	if err == nil && target.Stream != (model.StreamName{}) && (target.Digest != "" || strings.ContainsAny(string(target.Tag), "*?[")) {
		return Query{Target: target}
	}
	if err == nil && target.Stream != (model.StreamName{}) && target.Tag != "" {
		typed = target.Stream.String() + ":" + string(target.Tag) // without a host
	}
	return Query{Text: typed}
}

// Literal returns text that a journal's line must contain to hold a match, or "".
func (q Query) Literal() string {
	if q.Target.Digest != "" {
		return q.Target.Digest
	}
	return q.Target.Stream.String()
}
