package model

import (
	"slices"
	"time"
)

// Cluster says which cluster was read, and by whom.
type Cluster struct {
	Server  string `json:"server"`
	Context string `json:"context,omitempty"`
	User    string `json:"user,omitempty"`
}

// Snapshot is everything that a review decides from. Once made, it is never
// changed, so a later one may share its parts.
type Snapshot struct {
	Cluster Cluster
	// Taken is when the reading began, by the earlier of our clock and the
	// server's. It is "now" for every age.
	Taken   time.Time
	Streams []Stream // in any order
	// Images lacks a digest that a stream lists only if the server has
	// confirmed that there is no such Image.
	Images     []Image
	Blobs      BlobTable
	References []Reference
	Mirrors    []Mirror
	// Removed is what plans and journals say was taken out of the streams. It is
	// not read from the cluster, and not saved with the snapshot.
	Removed []RemovedRevision
	// State is not saved with the snapshot either.
	State StateNamespace
	// SizeLimits is each namespace's smallest limit on the size of an image.
	SizeLimits map[string]int64
	// Pruner is nil when the cluster has no ImagePruner, or it was not read.
	Pruner   *ScheduledPruner
	Kinds    []KindStatus
	Warnings []string
	// Registry is nil for a cluster's streams and Images.
	Registry *Registry
	// Dump is nil for what was read from a cluster.
	Dump *Dump
	// ImagesVersion and StreamsVersion are the resourceVersions of the two
	// lists, from which a watch goes on.
	ImagesVersion, StreamsVersion string
}

// Unread returns the kinds that could not be read. While there is one,
// anything may be in use, and nothing may be deleted.
func (s *Snapshot) Unread() []KindStatus {
	return slices.DeleteFunc(slices.Clone(s.Kinds), func(k KindStatus) bool { return k.State != KindFailed })
}

// KindState is how the reading of one kind stands.
type KindState string

// The states of a kind.
const (
	KindReading KindState = "reading"
	KindRead    KindState = "read"
	KindAbsent  KindState = "absent"  // the cluster does not serve it, or a dump lacks it
	KindSkipped KindState = "skipped" // the user accepted the risk
	KindFailed  KindState = "failed"  // forbidden, down or not discovered
)

// KindStatus is the progress, and then the outcome, of reading one kind.
type KindStatus struct {
	// Resource is resource.group, as --skip-kind takes it. A group whose
	// discovery failed is "*.group".
	Resource string `json:"resource"`
	// Kind is set once the resource has been listed.
	Kind    string    `json:"-"`
	Source  string    `json:"source,omitempty"` // another context, as in User
	State   KindState `json:"state"`
	Objects int       `json:"objects"`
	Total   int       `json:"-"` // while reading, if the server tells
	// Problem completes "listing <resource> ", as in "is forbidden for alice".
	Problem string `json:"problem,omitempty"`
}

// ScheduledPruner is the cluster's ImagePruner, with defaults filled in.
type ScheduledPruner struct {
	Schedule          string    `json:"schedule"`
	Suspended         bool      `json:"suspended"`
	KeepTagRevisions  int       `json:"keepTagRevisions"`
	KeepYoungerThan   Duration  `json:"keepYoungerThan"`
	IgnoreInvalidRefs bool      `json:"ignoreInvalidRefs"`
	LastSuccess       time.Time `json:"lastSuccess,omitzero"`
	NextRun           time.Time `json:"nextRun,omitzero"`
	// Problems tells of failing conditions and of runs that did not succeed.
	Problems []string `json:"problems,omitempty"`
}

// Arrival is content that was pushed, imported or tagged after a snapshot.
type Arrival struct {
	// Stream is set when a stream changed, and zero for a new Image.
	Stream StreamName
	// Digests holds all that the stream lists now; or the new Image's own
	// digest, its layers, its config and its children.
	Digests []Digest
}

// Dump says what a snapshot that was put together from files may lack.
type Dump struct {
	// MissingNamespaces have images in the dump, but their streams or their
	// workloads are not in it. They are sorted.
	MissingNamespaces []string `json:"missingNamespaces,omitempty"`
}
