package model

import (
	"fmt"
	"slices"
	"time"
)

// Policy is what the user wants kept. Start from DefaultPolicy.
type Policy struct {
	KeepTagRevisions int      `json:"keepTagRevisions"`
	KeepYoungerThan  Duration `json:"keepYoungerThan"`
	// OverSizeLimit replaces the two settings above: only images over their
	// namespace's limit go.
	OverSizeLimit bool `json:"pruneOverSizeLimit,omitempty"`
	// KeepImported (--all=false) spares the Image objects that were not pushed.
	KeepImported bool `json:"keepImported,omitempty"`
	// KeepBlobs (--prune-registry=false) leaves the registry alone.
	KeepBlobs bool `json:"keepBlobs,omitempty"`
	// UntagOnly removes revisions and nothing else.
	UntagOnly bool `json:"untagOnly,omitempty"`
	// Trash is how long the content of what goes stays in the trash. Zero deletes it at once.
	Trash Duration `json:"trash,omitzero"`
	// IgnoreInvalidRefs silences the warnings about references that do not parse.
	IgnoreInvalidRefs bool `json:"ignoreInvalidRefs,omitempty"`
	// IgnoreTeamPins disregards the pins in the annotations of streams.
	IgnoreTeamPins bool `json:"ignoreTeamPins,omitempty"`
	// Namespace limits the run to editing that namespace's streams.
	Namespace string    `json:"namespace,omitempty"`
	Include   []Glob    `json:"include,omitempty"`
	Exclude   []Glob    `json:"exclude,omitempty"`
	Rules     []TagRule `json:"rules,omitempty"`
	Pins      []Pin     `json:"pins,omitempty"`
	// Basis is nil unless the policy was made from a file or the ImagePruner.
	Basis *PolicyBasis `json:"basis,omitempty"`
	// RevisionsSource and AgeSource say where KeepTagRevisions and KeepYoungerThan
	// were set, as in "policy.yaml:3". Any source is empty for a flag.
	RevisionsSource string `json:"-"`
	AgeSource       string `json:"-"`
}

// DefaultPolicy returns the defaults of oc adm prune images.
func DefaultPolicy() Policy {
	return Policy{KeepTagRevisions: 3, KeepYoungerThan: Duration(time.Hour)}
}

// TagRule sets the retention of some tags. A tag follows the first rule that
// matches it. A nil setting is one that the rule does not make.
type TagRule struct {
	Streams             []Glob    `json:"streams,omitempty"` // none matches all
	Tags                []Glob    `json:"tags,omitempty"`    // none matches all
	KeepTags            *int      `json:"keepTags,omitempty"`
	KeepTagsYoungerThan *Duration `json:"keepTagsYoungerThan,omitempty"`
	KeepTagRevisions    *int      `json:"keepTagRevisions,omitempty"`
	// Source says where the rule starts, as in "policy.yaml:4".
	Source string `json:"-"`
}

// RemovesTags reports whether the rule removes whole tags.
func (r TagRule) RemovesTags() bool { return r.KeepTags != nil || r.KeepTagsYoungerThan != nil }

// Pin keeps what Ref names, whatever the rules say.
type Pin struct {
	// Ref is namespace/stream@digest, or namespace/stream:pattern for the
	// newest revision of each such tag.
	Ref    string `json:"ref"`
	Reason string `json:"reason,omitempty"`
	// Until is the last day that the pin holds, as midnight UTC. Zero is for ever.
	Until time.Time `json:"until,omitzero"`
	// Owner is who answers for the pin.
	Owner string `json:"owner,omitempty"`
	// Source says where the pin is written, as in "policy.yaml:9".
	Source string `json:"-"`
}

// HoldsAt reports whether the pin has not expired.
func (p Pin) HoldsAt(now time.Time) bool { return p.Until.IsZero() || now.Before(p.Until.Add(day)) }

// Target parses Ref.
func (p Pin) Target() (Target, error) {
	target, err := ParseTarget(p.Ref)
	if err != nil {
		return target, err
	}
	return target, p.requireRevision(target)
}

func (p Pin) requireRevision(target Target) error {
	if target.Digest == "" && target.Tag == "" {
		return fmt.Errorf("%q names no revision: add :tag, :* or @digest", p.Ref)
	}
	return nil
}

// MatchesStream reports whether the rule covers the stream.
func (r TagRule) MatchesStream(stream StreamName) bool {
	return len(r.Streams) == 0 || slices.ContainsFunc(r.Streams, func(g Glob) bool { return g.MatchStream(stream) })
}

// MatchesTag reports whether the rule covers the tag, in a stream that it covers.
func (r TagRule) MatchesTag(tag string) bool {
	return len(r.Tags) == 0 || slices.ContainsFunc(r.Tags, func(g Glob) bool { return g.Match(tag) })
}

// Includes reports whether Include and Exclude leave the stream open to a run.
func (p Policy) Includes(stream StreamName) bool {
	matches := func(g Glob) bool { return g.MatchStream(stream) }
	return (len(p.Include) == 0 || slices.ContainsFunc(p.Include, matches)) && !slices.ContainsFunc(p.Exclude, matches)
}

// PolicyBasis is what a policy file, or the ImagePruner, said when a Policy was
// made from it. It tells a later edit from a setting that a flag overruled.
type PolicyBasis struct {
	// A nil setting is one that the file left out.
	KeepTagRevisions *int      `json:"keepTagRevisions,omitempty"`
	KeepYoungerThan  *Duration `json:"keepYoungerThan,omitempty"`
	// Rules is how many of the Policy's rules, from the first, are the file's.
	Rules int `json:"rules"`
}
