package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// StreamName is an image stream's namespace and name, and so its repository.
// RepositoryName gives one for any registry.
type StreamName struct{ Namespace, Name string }

func (n StreamName) String() string {
	if n.Name == "" {
		return n.Namespace
	}
	return n.Namespace + "/" + n.Name
}

// Compare orders by namespace, then by name.
func (n StreamName) Compare(other StreamName) int {
	return cmp.Or(strings.Compare(n.Namespace, other.Namespace), strings.Compare(n.Name, other.Name))
}

// MarshalText implements encoding.TextMarshaler.
func (n StreamName) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It takes a repository of
// any depth. Empty text is no stream.
func (n *StreamName) UnmarshalText(text []byte) error {
	if len(text) > 0 && slices.Contains(strings.Split(string(text), "/"), "") {
		return fmt.Errorf("%q is not a stream: expected namespace/name", text)
	}
	*n = RepositoryName(string(text))
	return nil
}

// Stream is the part of an ImageStream that pruning needs.
type Stream struct {
	Name    StreamName
	UID     string
	Created time.Time
	// LocalLookup is spec.lookupPolicy.local.
	LocalLookup bool
	// InternalHost and PublicHost are the hosts of status.dockerImageRepository
	// and status.publicDockerImageRepository. InternalHost is empty when the
	// former merely echoes an outside spec.dockerImageRepository.
	InternalHost, PublicHost string
	// Keep is the text of its KeepAnnotation.
	Keep string
	// Tags unites spec.tags and status.tags, each name once, in any order.
	Tags []Tag
}

// Tag returns the tag of that name, or nil.
func (s *Stream) Tag(name string) *Tag {
	if i := slices.IndexFunc(s.Tags, func(t Tag) bool { return t.Name == name }); i >= 0 {
		return &s.Tags[i]
	}
	return nil
}

// Tag is a tag with its history, newest first.
type Tag struct {
	Name      string     `json:"name"`
	Spec      *SpecTag   `json:"spec,omitempty"` // nil for a tag that was only pushed
	Revisions []Revision `json:"revisions,omitempty"`
	// Age and Immutable are set only in any registry.
	Age       AgeSource `json:"age,omitempty"`
	Immutable bool      `json:"immutable,omitempty"`
}

// SourceKind is the kind in a spec tag's "from".
type SourceKind string

// The kinds of source. A spec tag with no "from" has none.
const (
	FromDockerImage SourceKind = "DockerImage"
	FromStreamTag   SourceKind = "ImageStreamTag"
	FromStreamImage SourceKind = "ImageStreamImage"
)

// SpecTag is one entry of spec.tags.
type SpecTag struct {
	Kind      SourceKind `json:"kind,omitempty"`
	Namespace string     `json:"namespace,omitempty"`
	From      string     `json:"from,omitempty"`
	Reference bool       `json:"reference,omitempty"`
	Scheduled bool       `json:"scheduled,omitempty"`
	// Document is the whole entry, so that it can be put back. Only the tags
	// of a StreamCopy have it.
	Document json.RawMessage `json:"document,omitempty"`
}

// Imports reports whether the cluster imports the tag again once it is empty.
func (s *SpecTag) Imports() bool { return s != nil && s.Kind == FromDockerImage && !s.Reference }

// Revision is one item of a tag's history.
type Revision struct {
	// Digest is zero for a tag that only refers to an outside image.
	Digest  Digest    `json:"digest,omitzero"`
	Created time.Time `json:"created"`
	// Source is dockerImageReference. A final "@" stands for "@" and Digest,
	// so that a stream's revisions can share one string.
	Source     string `json:"source,omitempty"`
	Generation int64  `json:"generation,omitempty"`
}

// PullSpec returns dockerImageReference.
func (r Revision) PullSpec() string {
	if strings.HasSuffix(r.Source, "@") {
		return r.Source + r.Digest.String()
	}
	return r.Source
}

// Is reports whether the two are the same revision of one tag. Positions
// change with every push, so a revision is known by its digest and its time.
func (r Revision) Is(other Revision) bool {
	return r.Digest == other.Digest && r.Created.Unix() == other.Created.Unix()
}

// StreamCopy is a stream as the server has just given it. A write starts from
// the whole document, because a status update also writes labels, annotations
// and the lookup policy, and its resourceVersion guards against a lost push.
type StreamCopy struct {
	Stream
	Document json.RawMessage
}

// KeepAnnotation, on an ImageStream, holds the pins of the team that owns it.
const KeepAnnotation = "prune-review/keep"
