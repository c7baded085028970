package model

import "time"

// Workload is a top owner, with what it costs. Pods that have no owner, and differ
// only in name, are one workload.
type Workload struct {
	// ObjectID is zero for a file, which Source names.
	ObjectID
	Source string
	// State is active if any of the objects that hold something is.
	State   State
	LastRun time.Time
	// OnlyMentions is set when all its references may be overruled.
	OnlyMentions bool
	// Pods counts those that hold something, and Rollbacks the images that it holds
	// only in order to roll back to them.
	Pods, Rollbacks int
	// Frees is what the policy would free, beyond the plan, if the workload were gone.
	// IdleFrees is the same if only its idle objects were.
	Frees, IdleFrees int64
}

// Holder is how one workload, with all that it owns, holds one revision.
type Holder struct {
	// Workload is the top owner. Only Source is set for a file.
	Workload ObjectID
	Source   string
	Strength Strength
	// State is active if any of the objects that hold the revision is.
	State   State
	LastRun time.Time
	// Replicas counts the other pods like it, if the workload is a pod with no owner.
	Replicas int
	// Members counts the objects below the workload that hold it, outermost first.
	Members []KindCount
	// UsedBy has the references of the outermost object that holds it.
	UsedBy []Usage
}

// KindCount is a number of objects of one kind.
type KindCount struct {
	Kind  string
	Count int
}

// UsageTotal counts a whole list of usages, of which only the first are given.
type UsageTotal struct{ References, Objects, Pods int }

// Content is what is in an image.
type Content struct {
	Provenance
	// OtherTags are the tags that list it too, with their stream if that is another.
	OtherTags []string
	Layers    []Layer
}

// Layer is one blob of an image, and who else has it.
type Layer struct {
	Blob
	ID BlobID
	// Config is set for the blob that is the image's configuration.
	Config bool
	// Others counts the other images that have it, and KeptOthers those of them that stay.
	Others, KeptOthers int
	// InStream is set when no other stream has it.
	InStream bool
}
