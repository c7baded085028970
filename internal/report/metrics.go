package report

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/text"
)

const (
	metricPrefix = "prune_review_"
	lastSuccess  = "last_success_timestamp_seconds"
)

// gauge is one sample. Each describes the last run, so none is a counter.
type gauge struct {
	name, help string
	value      float64
}

// WriteMetrics replaces a file with a run's figures in Prometheus's text format.
// A run that failed or was dry keeps the time of the last success from that file.
func WriteMetrics(path string, run RunSummary) error {
	label := `{server="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text.Safe(run.Cluster.Server)) + `"}`
	ended := float64(run.Started.Add(run.Duration).Unix())
	succeeded := ended
	if !run.Success || !run.Confirmed {
		succeeded, label = previousSuccess(path, label)
	}
	all := append([]gauge{
		{"last_run_timestamp_seconds", "When the last run ended.", ended},
		{lastSuccess, "When a confirmed run last succeeded, or 0 if none has.", succeeded},
	}, gauges(run)...)
	return files.Write(path, func(w io.Writer) error {
		for _, g := range all {
			_, err := fmt.Fprintf(w, "# HELP %[1]s %[2]s\n# TYPE %[1]s gauge\n%[1]s%[3]s %[4]s\n",
				metricPrefix+g.name, g.help, label, strconv.FormatFloat(g.value, 'f', -1, 64))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func gauges(run RunSummary) []gauge {
	truth := map[bool]float64{true: 1}
	all := []gauge{
		{"success", "1 if the last run succeeded.", truth[run.Success]},
		{"dry_run", "1 if the last run was a dry run.", truth[!run.Confirmed]},
		{"duration_seconds", "How long the last run took.", seconds(run.Duration)},
		{"freed_bytes", "Bytes that the last run freed.", float64(run.Done.Bytes)},
		{"deleted_revisions", "Tag revisions that the last run removed.", float64(run.Done.Revisions)},
		{"deleted_images", "Images that the last run deleted.", float64(run.Done.Images)},
		{"deleted_blobs", "Blobs that the last run deleted.", float64(run.Done.Blobs)},
		{"spared", "Planned deletions that were no longer safe.", float64(run.Spared)},
		{"failures", "Deletions that failed.", float64(run.Failed)},
		{"restart_owed", "1 if the last run deleted blobs, and left replicas of the registry that remember them.", truth[run.RestartOwed]},
	}
	if !run.Success && run.Plan == (RunSummary{}).Plan {
		return all // zeros would look like an empty registry
	}
	return append(all,
		gauge{"kept_bytes", "Bytes that images held after the last run.", float64(max(0, run.Plan.StoredBytes-run.Done.Bytes))},
		gauge{"kept_revisions", "Tag revisions that were left after the last run.", float64(max(0, run.Plan.Revisions-run.Done.Revisions))},
		gauge{"planned_bytes", "Bytes that the last plan would free.", float64(run.Plan.FreedBytes)},
		gauge{"planned_revisions", "Tag revisions that the last plan would remove.", float64(run.Plan.DeleteRevisions)},
		gauge{"planned_images", "Images that the last plan would delete.", float64(run.Plan.DeleteImages)},
	)
}

// previousSuccess returns the time in the existing file, or 0 if that is another
// cluster's. A run that failed before it knew its cluster takes the file's label.
func previousSuccess(path, label string) (float64, string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return 0, label
	}
	file, err := input.Read(path, input.MiB)
	if err != nil {
		return 0, label
	}
	for _, line := range file.Lines() {
		sample, ok := strings.CutPrefix(line, metricPrefix+lastSuccess)
		space := strings.LastIndexByte(sample, ' ')
		if ok && space >= 0 && (sample[:space] == label || label == `{server=""}`) {
			value, _ := strconv.ParseFloat(sample[space+1:], 64) // 0 for a damaged one
			return value, sample[:space]
		}
	}
	return 0, label
}
