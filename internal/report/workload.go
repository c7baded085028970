package report

import (
	"bufio"
	"io"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/prune"
)

// WriteWorkloads writes what each workload holds, and how it would let go.
// adapt makes a command fit to be pasted.
func WriteWorkloads(w io.Writer, review *prune.Review, workloads []prune.Workload, adapt func(string) string) error {
	out, now := bufio.NewWriter(w), review.Snapshot().Taken
	for i, workload := range workloads {
		if i > 0 {
			put(out, "\n")
		}
		rows := [][]string{{"HELD AS", "REVISION", "IMAGE", "COMMIT", "AGE", "SIZE", "OTHER WORKLOADS"}}
		for _, held := range workload.Holds {
			row, others := review.Row(held.Entry), "yes"
			if held.Alone {
				others = "none"
			}
			rows = append(rows, []string{
				text.HeldAs(held.State), text.Revision(row.Stream, row.Tag, row.Position, row.Digest), row.Digest.Short(),
				text.Commit(review.Provenance(held.Entry).Commit), text.Age(now.Sub(row.Created)), text.Size(row.Size), others,
			})
		}
		advice, command := text.Release(workload.Workload)
		writeLines(out, []string{text.Workload(workload.ObjectID, workload.Source) + "  " + text.WorkloadState(workload.Workload, now), "  Holds"})
		writeLines(out, append(gridLines(rows), "  "+text.WorkloadCost(workload.Workload), "  "+advice))
		if command != "" {
			writeLines(out, []string{adapt("    " + command)})
		}
	}
	return out.Flush()
}
