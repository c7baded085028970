package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/history/store"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// AddHistory records some weeks of invented runs in the demo's state namespace.
func AddHistory(ctx context.Context, config kube.Config, now time.Time) error {
	client, err := kube.Connect(config)
	if err != nil {
		return err
	}
	namespace := state.In(client, "")
	if err := namespace.Ensure(ctx); err != nil {
		return err
	}
	snapshot, err := client.Load(ctx, kube.Scan{WorkloadsOnly: true})
	if err != nil {
		return err
	}
	past := store.Store{Cluster: snapshot.Cluster, Namespace: &namespace}
	for _, run := range inventRuns(snapshot, now) {
		if err := past.Add(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

// inventRuns works back from what is stored now. A nightly job fell behind the
// pushes for weeks, until an admin removed old tags.
func inventRuns(snapshot *model.Snapshot, now time.Time) (runs []history.Detail) {
	const nights, cleanUp, outage, imageBytes = 24, 6, 15, 210 << 20
	random := rand.New(rand.NewPCG(1, 1))
	summary := prune.New(snapshot, model.DefaultPolicy()).Summary()
	streams := slices.DeleteFunc(slices.Clone(snapshot.Streams), func(s model.Stream) bool {
		return s.Tag("latest") == nil || s.Name.Namespace == state.DefaultNamespace || s.Name.Namespace == "openshift"
	})
	stored, pushedEachDay := summary.StoredBytes, summary.StoredBytes/14
	for night := 1; night <= nights && len(streams) > 0; night++ {
		cluster, started := snapshot.Cluster, now.Truncate(24*time.Hour).AddDate(0, 0, -night).Add(3*time.Hour)
		cluster.User = "system:serviceaccount:prune-review:nightly"
		count := 3 + random.IntN(9)
		switch night {
		case cleanUp:
			cluster.User, started, count = "admin", started.Add(11*time.Hour), int(summary.StoredBytes/imageBytes)
		case outage:
			count = 0
		}
		run := history.Detail{Run: history.NewRun(cluster, started)}
		touched := map[model.StreamName]bool{}
		for i := range count {
			entry := history.Entry{
				Stream: streams[random.IntN(len(streams))].Name, Tag: "latest", Digest: model.DigestOf(fmt.Append(nil, night, " ", i)),
				Created: started.AddDate(0, 0, -4-random.IntN(60)), ImageDeleted: true,
			}
			entry.Why = history.Why{Rule: model.RuleOldRevision, Message: text.Reason(model.Reason{Rule: model.RuleOldRevision, Position: 4, Limit: 3})}
			if night == cleanUp {
				entry.Tag, entry.Why = fmt.Sprintf("commit-%07x", random.IntN(1<<28)), history.Why{Rule: model.RuleMarkedByUser, Message: history.MarkedByHand}
			}
			run.Entries, touched[entry.Stream] = append(run.Entries, entry), true
		}
		slices.SortStableFunc(run.Entries, func(a, b history.Entry) int { return a.Stream.Compare(b.Stream) })
		freed := int64(count) * (imageBytes - random.Int64N(30<<20))
		stored = max(summary.StoredBytes/4, stored-pushedEachDay) + freed
		run.Run.Success, run.Run.Seconds = true, float64(8+count/10)
		run.Run.Done = history.Counts{Streams: len(touched), Revisions: count, Images: count, Blobs: 4 * count, Bytes: freed}
		run.Run.Plan = model.Summary{Revisions: summary.Revisions + count, DeleteRevisions: count, DeleteImages: count, DeleteBlobs: 4 * count, StoredBytes: stored, FreedBytes: freed}
		if night == outage {
			run.Run.Success, run.Run.Error = false, "the registry answered 503 Service Unavailable"
		}
		runs = append(runs, run)
	}
	return runs
}
