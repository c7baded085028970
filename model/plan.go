package model

import (
	"iter"
	"time"
)

// APIVersion is the format version of every file that prune-review writes.
const APIVersion = "prune-review/v1"

// Action is what a plan does with a revision or an image.
type Action string

// The actions.
const (
	Keep   Action = "keep"
	Delete Action = "delete"
)

// Plan is an upper bound on what a run deletes. Its entries are made as they
// are read, since a large cluster has half a million; each sequence can be read
// many times.
type Plan struct {
	Cluster  Cluster
	Taken    time.Time
	Policy   Policy
	Inputs   Inputs
	Summary  Summary
	Warnings []string
	// Capacity is the registry's size, and Goal the bytes that the user wants to
	// free. Each is 0 if unknown. They are for reports, and are not saved.
	Capacity, Goal int64
	// Revisions is sorted by stream, tag and position, unless edited by hand.
	Revisions iter.Seq[PlanRevision]
	// Images holds the images that go and the untagged ones that stay, by digest.
	Images iter.Seq[PlanImage]
	// Namespaces has every namespace with a revision, and last the untagged images.
	// It is for reports, and is nil in a plan that was read from a file.
	Namespaces iter.Seq[PlanNamespace]
}

// PlanNamespace is the bytes of one namespace, or of a group of untagged images, whose name is in brackets.
type PlanNamespace struct {
	Name string
	// Stored is every layer of its images. Own is those that no other namespace
	// has, and Freed is how much of Own goes. Pinned is the layers of what is pinned.
	Stored, Own, Freed, Pinned int64
	// FreedByStream is Freed for each stream; for untagged images, the one that they were pushed to.
	FreedByStream map[StreamName]int64
}

// Inputs names what a plan's protections came from, so that applying it can
// read them again.
type Inputs struct {
	Policy       string   `json:"policy,omitempty"` // an absolute path, or "cluster"
	InUse        []string `json:"inUse,omitempty"`  // absolute paths
	AlsoContexts []string `json:"alsoContexts,omitempty"`
	Helm         bool     `json:"helm,omitempty"`
	// Registry is nil unless the plan is for any registry.
	Registry *RegistryInputs `json:"registry,omitempty"`
}

// Summary counts a plan. A blob counts once, and is freed only when its last
// holder goes.
type Summary struct {
	Revisions       int   `json:"revisions"`
	DeleteRevisions int   `json:"deleteRevisions"`
	DeleteImages    int   `json:"deleteImages"`
	DeleteBlobs     int   `json:"deleteBlobs"`
	StoredBytes     int64 `json:"storedBytes"`
	FreedBytes      int64 `json:"freedBytes"`
	// ImportedBytes is in deleted blobs that only imported images hold. They
	// may never have been stored, so they are no part of FreedBytes.
	ImportedBytes int64 `json:"importedBytes"`
}

// PlanRevision is what a plan does with one revision.
type PlanRevision struct {
	Stream   StreamName
	Tag      string
	Position int // 1 is the newest
	Digest   Digest
	Created  time.Time
	Age      AgeSource // what Created is
	Action   Action
	// Size is the whole image with its children. Frees is the part that goes
	// with it and that no other image holds.
	Size, Frees int64
	Reasons     []Reason
	// Imported and Commit describe its image. They are for reports, and are not saved.
	Imported bool
	Commit   string
}

// PlanImage is what a plan does with one Image object.
type PlanImage struct {
	Digest Digest
	Stream StreamName // its origin; may be zero
	// Untagged is set when neither a revision nor an index lists it. Only then
	// is Frees set: a listed image's bytes count for its revision.
	Untagged    bool
	Created     time.Time
	Action      Action
	Size, Frees int64
	Reasons     []Reason
	// Group names the PlanNamespace of an untagged image. It is for reports, and is not saved.
	Group string
	// Imported and Commit are as in PlanRevision.
	Imported bool
	Commit   string
}
