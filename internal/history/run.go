// Package history describes past runs and what they removed. It does no I/O:
// journal reads runs from files, and history/store joins them with the cluster's records.
package history

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Action is what a run did with what it removed.
type Action string

// The actions.
const (
	Deleted  Action = "deleted"
	Untagged Action = "untagged"
	Trashed  Action = "trashed"
)

// Run is the summary of one confirmed run. It has the keys of a RunSummary, and more.
type Run struct {
	ID      string    `json:"id"`
	User    string    `json:"user"`
	Action  Action    `json:"action"`
	Server  string    `json:"server"`
	DryRun  bool      `json:"dryRun"` // never set: a dry run leaves no record
	Success bool      `json:"success"`
	Error   string    `json:"error,omitzero"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`

	Plan        model.Summary `json:"plan"`
	Done        Counts        `json:"done"`
	Spared      int           `json:"spared"`
	Failed      int           `json:"failed"`
	RestartOwed bool          `json:"restartOwed"`

	// TrashUntil is when what the run trashed expires.
	TrashUntil time.Time `json:"trashUntil,omitzero"`
	// Estimated is set for a run that left no summary. Then Done counts the
	// requests that its journal announced, and no size is known.
	Estimated bool `json:"estimated,omitzero"`
	// Journal is the run's file, if that is on this machine.
	Journal string `json:"journal,omitzero"`
}

// Counts is model.Counts, with the keys of a RunSummary.
type Counts struct {
	Streams       int   `json:"streams"`
	Revisions     int   `json:"revisions"`
	LayerLinks    int   `json:"layerLinks"`
	ManifestLinks int   `json:"manifestLinks"`
	Blobs         int   `json:"blobs"`
	Images        int   `json:"images"`
	Bytes         int64 `json:"freedBytes"`
}

// NewRun names a run by its start, so that every reader of its journal gives it
// the same ID. IDs sort by time, and are fit for a label.
func NewRun(cluster model.Cluster, started time.Time) Run {
	started = started.UTC()
	sum := sha256.Sum256([]byte(started.Format(time.RFC3339Nano) + cluster.User))
	return Run{
		ID:   fmt.Sprintf("%s-%x", started.Format("20060102-150405"), sum[:2]),
		User: cluster.User, Action: Deleted, Server: cluster.Server, Started: started,
	}
}

// Ended is when the run stopped.
func (r Run) Ended() time.Time { return r.Started.Add(time.Duration(r.Seconds * float64(time.Second))) }

// Listing is the runs that could be read, newest first, and what could not.
type Listing struct {
	Runs     []Run
	Warnings []string
}
