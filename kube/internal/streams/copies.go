package streams

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// withoutOutdatedCopies leaves out each returning spec entry that copies a tag
// of another stream which has moved or gone. The server would copy it again,
// and so move the tag away from the revision that has just come back.
func withoutOutdatedCopies(ctx context.Context, c *api.Client, stream model.Stream, want []model.Tag) ([]model.Tag, error) {
	have, want := tagsByName(stream.Tags), slices.Clone(want)
	for i, tag := range want {
		now := have[tag.Name]
		if tag.Spec == nil || tag.Spec.Kind != model.FromStreamTag || now.Spec != nil || len(now.Revisions) == 0 {
			continue
		}
		name, sourceTag, hasStream := strings.Cut(tag.Spec.From, ":")
		sourceName := model.StreamName{Namespace: cmp.Or(tag.Spec.Namespace, stream.Name.Namespace), Name: name}
		if !hasStream {
			sourceName.Name, sourceTag = stream.Name.Name, name
		}
		if sourceName == stream.Name {
			continue // an alias is meant to follow
		}
		source, err := Get(ctx, c, sourceName)
		if err != nil && !errors.Is(err, model.ErrNotFound) {
			return nil, err
		}
		if copied := source.Tag(sourceTag); copied == nil || len(copied.Revisions) == 0 || copied.Revisions[0].Digest != now.Revisions[0].Digest {
			want[i].Spec = nil
		}
	}
	return want, nil
}
