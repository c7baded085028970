package report

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

func sampleRun() RunSummary {
	return RunSummary{
		Cluster: fixture.Plan().Cluster, Confirmed: true, Success: true, Started: fixture.Taken, Duration: 61500 * time.Millisecond, Plan: fixture.Plan().Summary,
		Done: model.Counts{Streams: 2, Revisions: 3, LayerLinks: 7, ManifestLinks: 4, Blobs: 17, Images: 5, Bytes: 340 * mib}, Spared: 1,
	}
}

func TestWriteRunSummary(t *testing.T) {
	failed := RunSummary{Started: fixture.Taken, Error: "no kubeconfig\nlog in first"}
	var out strings.Builder
	fixture.Must(t, WriteRunSummary(&out, sampleRun()))
	fixture.Must(t, WriteRunSummary(&out, failed))
	golden(t, "runs.jsonl", out.String())
}

func TestMetricsCarryTheLastSuccess(t *testing.T) {
	const success = `prune_review_last_success_timestamp_seconds{server="https://api.prod.example:6443"} 1798185661` + "\n"
	for name, c := range map[string]struct {
		change func(*RunSummary)
		want   string
	}{
		"a success":        {func(*RunSummary) {}, strings.Replace(success, "1798185661", "1798272061", 1)},
		"a failure":        {func(r *RunSummary) { r.Success = false }, success},
		"a dry run":        {func(r *RunSummary) { r.Confirmed = false }, success},
		"an early failure": {func(r *RunSummary) { *r = RunSummary{Started: r.Started} }, success},
		"another cluster":  {func(r *RunSummary) { r.Success, r.Cluster.Server = false, "a\"\n\\" }, `last_success_timestamp_seconds{server="a\" \\"} 0` + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			path, run := filepath.Join(t.TempDir(), "prune.prom"), sampleRun()
			fixture.Must(t, WriteMetrics(path, run))
			golden(t, "metrics.prom", fixture.Load(t, path))
			run.Started = run.Started.Add(day)
			c.change(&run)
			fixture.Must(t, WriteMetrics(path, run))
			if got := fixture.Load(t, path); !strings.Contains(got, c.want) || strings.Contains(got, "kept_bytes") != (run.Plan.Revisions > 0) {
				t.Errorf("want %q in:\n%s", c.want, got)
			}
		})
	}
}
