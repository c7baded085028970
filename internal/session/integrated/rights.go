package integrated

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// namespacesAsked bounds the questions about a right that is not cluster-wide.
const namespacesAsked = 50

// right is a verb on a resource of the image API.
type right struct {
	verb, resource string
	// neededFor, for a right that a namespace can grant, says which edits need it.
	neededFor func(*model.Stream, model.StreamWork) bool
}

func (r right) String() string { return r.verb + " " + r.resource }

var (
	deleteImages = right{verb: "delete", resource: "images"}
	updateStatus = right{"update", "imagestreams/status", removesRevisions}
	updateSpec   = right{"update", "imagestreams", removesSpecTag}

	imageRights  = []right{deleteImages, {verb: "watch", resource: "images"}, {verb: "watch", resource: "imagestreams"}}
	streamRights = []right{{"get", "imagestreams", removesRevisions}, updateStatus, updateSpec}
)

func (r right) missing(where string) error {
	if r.String() == updateSpec.String() {
		return fault.NoSpecRight.Errorf("you may not %s%s", r, where)
	}
	return fmt.Errorf("you may not %s%s: grant the role that `prune-review rbac` prints", r, where)
}

func (r *Registry) missingRights(ctx context.Context, review *prune.Review) (missing []error) {
	var rights []right
	if review.Summary().DeleteImages > 0 {
		rights = append(rights, imageRights...)
	}
	if review.Summary().DeleteRevisions > 0 {
		rights = append(rights, streamRights...)
	}
	for _, needed := range rights {
		missing = append(missing, r.requireRight(ctx, needed, review))
	}
	return missing
}

func (r *Registry) requireRight(ctx context.Context, needed right, review *prune.Review) error {
	if !r.denied(ctx, needed, "") {
		return nil
	}
	if needed.neededFor == nil {
		return needed.missing("")
	}
	namespaces := namespacesThatNeed(needed, review)
	for _, namespace := range namespaces[:min(len(namespaces), namespacesAsked)] {
		if r.denied(ctx, needed, namespace) {
			return needed.missing(" in " + namespace)
		}
	}
	return nil
}

// denied is false if the question itself fails: the run will give the answer.
func (r *Registry) denied(ctx context.Context, needed right, namespace string) bool {
	allowed, err := r.Client.Can(ctx, needed.verb, needed.resource, namespace)
	return err == nil && !allowed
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
