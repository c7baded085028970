package streams

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	imagev1 "github.com/openshift/api/image/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// UpdateStatus is kube.Client.UpdateStatus.
func UpdateStatus(ctx context.Context, c *api.Client, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	document, err := withTags(from.Document, "status", func(entries []rawObject) ([]rawObject, error) {
		return editStatus(entries, want)
	})
	if err != nil {
		return model.StreamCopy{}, fmt.Errorf("cannot edit the status of %s: %w", from.Name, err)
	}
	return putStream(ctx, c, from.Name, "/status", document)
}

// statusTag is one entry of status.tags.
type statusTag struct {
	fields    rawObject
	old, next []json.RawMessage // its items
}

func editStatus(entries []rawObject, want []model.Tag) ([]rawObject, error) {
	var tags []*statusTag
	byName := map[string][]*statusTag{} // nothing keeps two entries from sharing a name
	for _, entry := range entries {
		var name string
		tag := &statusTag{fields: entry}
		if err := errors.Join(entry.get("tag", &name), entry.get("items", &tag.old)); err != nil {
			return nil, err
		}
		tags, byName[name] = append(tags, tag), append(byName[name], tag)
	}
	for _, tag := range want {
		if byName[tag.Name] == nil && len(tag.Revisions) > 0 {
			added := &statusTag{fields: rawObject{}}
			if err := added.fields.set("tag", tag.Name); err != nil {
				return nil, err
			}
			tags, byName[tag.Name] = append(tags, added), []*statusTag{added}
		}
		if err := assignItems(tag.Revisions, byName[tag.Name]); err != nil {
			return nil, err
		}
	}
	return entriesOf(tags)
}

func entriesOf(tags []*statusTag) ([]rawObject, error) {
	entries := []rawObject{}
	for _, tag := range tags {
		if len(tag.next) > 0 {
			if err := tag.fields.set("items", tag.next); err != nil {
				return nil, err
			}
		}
		if len(tag.next) > 0 || len(tag.old) == 0 {
			entries = append(entries, tag.fields)
		}
	}
	return entries, nil
}

// statusItem is an item that a stream lists now.
type statusItem struct {
	event imagev1.TagEvent
	raw   json.RawMessage
	owner *statusTag
}

// itemKey is what model.Revision.Is compares.
type itemKey struct {
	digest  model.Digest
	created int64
}

// assignItems puts each revision into the entry that has its item. One with no item
// is being restored, and follows the revision before it.
func assignItems(revisions []model.Revision, tags []*statusTag) error {
	unused, err := itemsOf(tags)
	if err != nil || len(tags) == 0 {
		return err
	}
	item := statusItem{owner: tags[0]}
	for _, revision := range revisions {
		key := itemKey{revision.Digest, revision.Created.Unix()}
		if twins := unused[key]; len(twins) > 0 {
			i := max(0, slices.IndexFunc(twins, func(twin statusItem) bool {
				return twin.event.DockerImageReference == revision.PullSpec() && twin.event.Generation == revision.Generation
			}))
			item = twins[i]
			unused[key] = slices.Delete(twins, i, i+1)
		} else {
			item.raw, err = newItem(revision)
			if err != nil {
				return err
			}
		}
		item.owner.next = append(item.owner.next, item.raw)
	}
	return nil
}

func itemsOf(tags []*statusTag) (map[itemKey][]statusItem, error) {
	items := map[itemKey][]statusItem{}
	for _, tag := range tags {
		for _, raw := range tag.old {
			item := statusItem{raw: raw, owner: tag}
			if err := json.Unmarshal(raw, &item.event); err != nil {
				return nil, err
			}
			digest, _ := model.ParseDigest(item.event.Image) // a reference tag has none
			key := itemKey{digest, item.event.Created.Unix()}
			items[key] = append(items[key], item)
		}
	}
	return items, nil
}

func newItem(revision model.Revision) (json.RawMessage, error) {
	return json.Marshal(imagev1.TagEvent{
		Created:              metav1.NewTime(revision.Created),
		DockerImageReference: revision.PullSpec(),
		Image:                revision.Digest.String(),
		Generation:           revision.Generation,
	})
}
