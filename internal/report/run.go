package report

import (
	"io"
	"time"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/model"
)

// RunSummary is the outcome of one headless run, for logs and monitoring.
type RunSummary struct {
	Cluster model.Cluster
	// Confirmed is false for a dry run.
	Confirmed bool
	Success   bool
	Error     string
	Started   time.Time
	Duration  time.Duration
	// Plan is zero when the run failed before it had one.
	Plan model.Summary
	// Done is what was really deleted.
	Done           model.Counts
	Spared, Failed int
	// RestartOwed is set while a replica of the registry may believe in a deleted blob.
	RestartOwed bool
}

type runRecord struct {
	files.Header
	Server  string         `json:"server"`
	DryRun  bool           `json:"dryRun"`
	Success bool           `json:"success"`
	Error   string         `json:"error,omitzero"`
	Started time.Time      `json:"started"`
	Seconds float64        `json:"seconds"`
	Plan    model.Summary  `json:"plan"`
	Done    history.Counts `json:"done"`
	Spared  int            `json:"spared"`
	Failed  int            `json:"failed"`

	RestartOwed bool `json:"restartOwed"`
}

// WriteRunSummary writes a run as one line of JSON.
func WriteRunSummary(w io.Writer, run RunSummary) error {
	line, err := files.Marshal(runRecord{
		Header: files.NewHeader("RunSummary"), Server: run.Cluster.Server, DryRun: !run.Confirmed, Success: run.Success, Error: run.Error,
		Started: run.Started.UTC().Truncate(time.Second), Seconds: seconds(run.Duration),
		Plan: run.Plan, Done: history.Counts(run.Done), Spared: run.Spared, Failed: run.Failed, RestartOwed: run.RestartOwed,
	})
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
