package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// namespacesAsked bounds the questions about a right that is not cluster-wide.
const namespacesAsked = 50

// right is a verb on a resource of the image API.
type right struct {
	verb, resource string
	// rbac is the command whose role has it.
	rbac string
	// neededFor, for a right that a namespace can grant, says which edits need it.
	neededFor func(*model.Stream, model.StreamWork) bool
}

func (s *session) missingRights(ctx context.Context, review *prune.Review) (missing []error) {
	const rbac = "prune-review rbac"
	var rights []right
	if review.Summary().DeleteImages > 0 {
		rights = append(rights, right{"delete", "images", rbac, nil}, right{"watch", "images", rbac, nil}, right{"watch", "imagestreams", rbac, nil})
	}
	if review.Summary().DeleteRevisions > 0 {
		rights = append(rights, right{"get", "imagestreams", rbac, removesRevisions}, right{"update", "imagestreams/status", rbac, removesRevisions},
			right{"update", "imagestreams", rbac + " --remove-tags", removesSpecTag})
	}
	for _, r := range rights {
		if where, lacks := s.lacks(ctx, r, review); lacks {
			missing = append(missing, fmt.Errorf("you may not %s %s%s: grant the role that `%s` prints", r.verb, r.resource, where, r.rbac))
		}
	}
	return missing
}

// lacks takes a question that fails for no obstacle: the run will give the answer.
func (s *session) lacks(ctx context.Context, r right, review *prune.Review) (where string, lacks bool) {
	denied := func(namespace string) bool {
		allowed, err := s.source.client.Can(ctx, r.verb, r.resource, namespace)
		return err == nil && !allowed
	}
	if !denied("") {
		return "", false
	}
	if r.neededFor == nil {
		return "", true
	}
	namespaces := namespacesThatNeed(r, review)
	if i := slices.IndexFunc(namespaces[:min(len(namespaces), namespacesAsked)], denied); i >= 0 {
		return " in " + namespaces[i], true
	}
	return "", false
}

func namespacesThatNeed(r right, review *prune.Review) []string {
	streams := map[model.StreamName]*model.Stream{}
	for i := range review.Snapshot().Streams {
		stream := &review.Snapshot().Streams[i]
		streams[stream.Name] = stream
	}
	namespaces := map[string]bool{}
	for _, work := range review.Work().Streams {
		if stream := streams[work.Stream]; stream != nil && r.neededFor(stream, work) {
			namespaces[work.Stream.Namespace] = true
		}
	}
	return slices.Sorted(maps.Keys(namespaces))
}

func removesRevisions(_ *model.Stream, work model.StreamWork) bool { return work.Revisions > 0 }

func removesSpecTag(stream *model.Stream, work model.StreamWork) bool {
	return slices.ContainsFunc(stream.Tags, func(tag model.Tag) bool { return tag.Spec != nil && slices.Contains(work.RemovedTags, tag.Name) })
}
