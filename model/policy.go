package model

import (
	"fmt"
	"path"
	"slices"
	"strings"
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

// Target is a user's name for some revisions. An empty part matches all.
type Target struct {
	Stream StreamName
	Tag    Glob
	Digest string // the start of a digest, with or without its algorithm
}

const minDigestDigits = 4

// ParseTarget reads namespace/stream[:tag][@digest], which may follow a host,
// or a digest on its own. A digest may be cut short.
func ParseTarget(text string) (Target, error) {
	target, name, ok := splitTarget(text)
	stream, isStream := name.Stream()
	if !ok || name.Path != "" && !isStream {
		return Target{}, fmt.Errorf("%q names no revision: write namespace/stream:tag, namespace/stream@digest or a digest", strings.TrimSpace(text))
	}
	target.Stream = stream
	return target, nil
}

// splitTarget returns a target less its stream, and the name before its tag. A digest on its own has none.
func splitTarget(text string) (Target, ImageRef, bool) {
	text = strings.TrimSpace(text)
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text = rest // as in an imageID
	}
	if isDigestPrefix(text) {
		return Target{Digest: text}, ImageRef{}, true
	}
	name, digest, pinned := strings.Cut(text, "@")
	target := Target{Digest: digest}
	var err error
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		err = target.Tag.UnmarshalText([]byte(name[colon+1:]))
		name = name[:colon]
	}
	host, repository, valid := splitName(name)
	return target, ImageRef{Host: host, Path: repository}, err == nil && valid && (!pinned || isDigestPrefix(digest))
}

func isDigestPrefix(text string) bool {
	for _, algorithm := range []string{sha256Prefix, "sha384:", "sha512:"} {
		text = strings.TrimPrefix(text, algorithm)
	}
	return len(text) >= minDigestDigits && all(text, func(c byte) bool { return hexValues[c] <= 0xf })
}

// Glob is a pattern with *, ? and [set], as path.Match takes it.
type Glob string

// UnmarshalText implements encoding.TextUnmarshaler, and refuses a bad pattern.
func (g *Glob) UnmarshalText(text []byte) error {
	if _, err := path.Match(string(text), ""); err != nil || len(text) == 0 {
		return fmt.Errorf("%q is not a pattern: use *, ? and [a-z], and close every [", text)
	}
	*g = Glob(text)
	return nil
}

// Match reports whether the pattern matches all of name.
func (g Glob) Match(name string) bool {
	if matched, decided := matchWithoutStar(string(g), name); decided {
		return matched
	}
	matched, _ := path.Match(string(g), name)
	return matched
}

// IsLiteral reports whether the pattern matches only its own text.
func (g Glob) IsLiteral() bool { return !strings.ContainsAny(string(g), `*?[\`) }

// MatchStream matches namespace/name. A pattern with no slash matches every
// stream of the namespaces that it matches.
func (g Glob) MatchStream(stream StreamName) bool {
	if !strings.Contains(string(g), "/") {
		return g.Match(stream.Namespace)
	}
	if stream.Namespace != "" && !stream.IsStream() {
		return g.matchRepository(stream)
	}
	return g.Match(stream.String())
}

// MatchesStream reports whether the rule covers the stream.
func (r TagRule) MatchesStream(stream StreamName) bool {
	return len(r.Streams) == 0 || slices.ContainsFunc(r.Streams, func(g Glob) bool { return g.MatchStream(stream) })
}

// MatchesTag reports whether the rule covers the tag, in a stream that it covers.
func (r TagRule) MatchesTag(tag string) bool {
	return len(r.Tags) == 0 || slices.ContainsFunc(r.Tags, func(g Glob) bool { return g.Match(tag) })
}
