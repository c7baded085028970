package model

import "time"

// Step is one stage of a run.
type Step uint8

// The steps of deleting images, in order; the one step of deleting leftovers;
// and the steps that a run takes only when asked to.
const (
	StepCheck Step = iota // try the registry, and recover an unfinished run
	StepCatchUp
	StepStreams
	StepCatchUpAgain
	StepLinks
	StepBlobs
	StepImages
	StepObjects
	StepPause   // make the registry read-only, before StepBlobs
	StepResume  // make it writable again
	StepRestart // replace its pods
	StepTrash   // move what goes to the trash, before StepStreams
)

// EventKind is what an event tells.
type EventKind uint8

// The kinds of event. Blobs and images go in batches, so those two steps run
// side by side.
const (
	Started EventKind = iota // the step begins; Count and Bytes are what it has to do
	Deleted                  // Count more are done, which freed Bytes
	Ended                    // the step is over
	Spared                   // Subject was approved but stays, for Reason
	Failed                   // Subject could not be deleted, for Err; the run fails
	Warned                   // Err is worth knowing; the run does not fail
)

// Event is one thing that happened during a run.
type Event struct {
	Step  Step
	Kind  EventKind
	Count int
	Bytes int64
	// Stream, Digest and Manifest say what was Deleted. Manifest tells a
	// manifest link from a layer link.
	Stream   StreamName
	Digest   Digest
	Manifest bool
	Subject  string
	// Again is set for a further edit of a stream, which then counts only once.
	Again  bool
	Reason Reason
	Err    error
}

// Result is what a run did.
type Result struct {
	Counts Counts
	// Spared, Failed and Warned hold the events of those kinds.
	Spared, Failed, Warned []Event
	// Journal is the path of the run's journal, if it got as far as opening one.
	Journal string
	// Registry is set after a run on any registry, whose own collector then frees Counts.Bytes.
	Registry *Capabilities
	// Restarted is set when all of the registry's pods were replaced afterwards.
	Restarted bool
	// LoneReplica is set when one pod served every deletion, and so knows of them.
	LoneReplica bool
	// RestartCommands replace the registry's pods, one after another. There are
	// none where that is not known to be safe.
	RestartCommands []string
	// Trashed counts the revisions and untagged images that the run left in the
	// trash, where they stay until TrashedUntil.
	Trashed      int
	TrashedUntil time.Time
}

// RestartOwed reports whether a replica of the registry may still have cached a
// blob that the run deleted.
func (r Result) RestartOwed() bool { return r.Counts.Blobs > 0 && !r.Restarted && !r.LoneReplica }
