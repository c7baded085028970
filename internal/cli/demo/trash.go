package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// AddTrash puts in the demo's trash the tags of some closed pull requests, from three nights.
func AddTrash(ctx context.Context, cluster *sandbox.Cluster, config kube.Config, now time.Time) error {
	const nights, tagsEachNight, layerBytes = 3, 4, 140 << 20
	client, err := kube.Connect(config)
	if err != nil {
		return err
	}
	store := trash.Store{Namespace: state.In(client, "")}
	if err := store.Namespace.Ensure(ctx); err != nil {
		return err
	}
	stream, err := client.GetStream(ctx, model.StreamName{Namespace: "ci-builds", Name: "e2e-runner"})
	if err != nil {
		return err
	}
	for night := nights; night > 0; night-- {
		trashed := now.UTC().Truncate(sandbox.Day).AddDate(0, 0, -night).Add(3 * time.Hour)
		var entries []model.TrashEntry
		for i := range tagsEachNight {
			number := 1190 - night*tagsEachNight + i
			name, age := fmt.Sprint("pr-", number), time.Duration(30+night)*sandbox.Day
			layer := sandbox.Layer{Name: name, Size: layerBytes + int64(number%7)<<22}
			digest, err := model.ParseDigest(cluster.Store(stream.Name.String(), sandbox.Image{Name: name, Age: age, Layers: []sandbox.Layer{layer}}))
			if err != nil {
				return err
			}
			revision := model.Revision{Digest: digest, Created: cluster.Ago(age).Time, Source: stream.InternalHost + "/" + stream.Name.String() + "@"}
			entries = append(entries, model.TrashEntry{
				Stream: stream.Name, UID: stream.UID, Before: &model.Tag{Name: name, Revisions: []model.Revision{revision}}, Digest: digest,
				User: "system:serviceaccount:prune-review:nightly", Reason: "tag removed: over 30d old", Trashed: trashed, Until: trashed.AddDate(0, 0, 7),
			})
		}
		if err := store.Add(ctx, trash.Observed{}, entries, func(model.TrashShard) {}); err != nil {
			return err
		}
	}
	return nil
}
