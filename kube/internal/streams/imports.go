package streams

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// returningImports returns the listed tags that are about to get an importing
// spec entry, each with the generation of its newest revision.
func returningImports(stream model.Stream, want []model.Tag) map[string]int64 {
	have, generations := tagsByName(stream.Tags), map[string]int64{}
	for _, tag := range want {
		if now := have[tag.Name]; tag.Spec.Imports() && now.Spec == nil && len(now.Revisions) > 0 {
			generations[tag.Name] = now.Revisions[0].Generation
		}
	}
	return generations
}

// markImported makes the tags look imported to the next write of the spec. The
// server gives a new spec entry the stream's next generation, and imports it
// unless the tag's newest revision has reached that generation.
func markImported(ctx context.Context, c *api.Client, from model.StreamCopy, tags map[string]int64) (model.StreamCopy, error) {
	var stream struct{ Metadata struct{ Generation int64 } }
	if err := json.Unmarshal(from.Document, &stream); err != nil {
		return model.StreamCopy{}, fmt.Errorf("cannot decode the stream %s: %w", from.Name, err)
	}
	next := map[string]int64{}
	for name := range tags {
		next[name] = stream.Metadata.Generation + 1
	}
	return putGenerations(ctx, c, from, next)
}

// putGenerations sets the generation of each tag's newest revision.
func putGenerations(ctx context.Context, c *api.Client, from model.StreamCopy, generations map[string]int64) (model.StreamCopy, error) {
	document, err := withTags(from.Document, "status", func(entries []rawObject) ([]rawObject, error) {
		for _, entry := range entries {
			var name string
			var items []rawObject
			if err := errors.Join(entry.get("tag", &name), entry.get("items", &items)); err != nil {
				return nil, err
			}
			generation, wanted := generations[name]
			if !wanted || len(items) == 0 || items[0] == nil {
				continue
			}
			if err := errors.Join(items[0].set("generation", generation), entry.set("items", items)); err != nil {
				return nil, err
			}
		}
		return entries, nil
	})
	if err != nil {
		return model.StreamCopy{}, fmt.Errorf("cannot edit the status of %s: %w", from.Name, err)
	}
	return putStream(ctx, c, from.Name, "/status", document)
}
