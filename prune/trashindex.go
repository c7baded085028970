package prune

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// trashGroup is the namespace under which a review lists the images that only the trash has.
const trashGroup = "(trash)"

// trashIndex is what a catalog knows of the trash. The streams and holds of its
// sound shards are left out of the catalog, and its records stand in for them.
type trashIndex struct {
	trashShards map[string]bool
	// returned holds the entries whose revision is in its stream, because it was
	// put back or never left. They keep nothing.
	returned map[*model.TrashEntry]bool
	// trashed holds the other entries of each image, in the order of the shards.
	trashed map[imageID][]*model.TrashEntry
}

func newTrashIndex(snapshot *model.Snapshot, images *imageIndex) trashIndex {
	if len(snapshot.State.Trash) == 0 {
		return trashIndex{}
	}
	x := trashIndex{map[string]bool{}, map[*model.TrashEntry]bool{}, map[imageID][]*model.TrashEntry{}}
	streams := streamsByName(snapshot.Streams)
	for _, shard := range snapshot.State.Trash {
		x.trashShards[shard.Name] = true
		missing := missingRevisions(streams, shard)
		for i := range shard.Entries {
			entry := &shard.Entries[i]
			if entry.Before != nil && !missing[trashPosition{entry.Stream, entry.Before.Name, entry.Position}] {
				x.returned[entry] = true
			} else if image := images.imageOf(entry.Digest); image != none {
				x.trashed[image] = append(x.trashed[image], entry)
			}
		}
	}
	return x
}

func streamsByName(streams []model.Stream) map[model.StreamName]*model.Stream {
	byName := make(map[model.StreamName]*model.Stream, len(streams))
	for i := range streams {
		byName[streams[i].Name] = &streams[i]
	}
	return byName
}

// trashPosition tells apart the revisions of one shard.
type trashPosition struct {
	stream   model.StreamName
	tag      string
	position int
}

// missingRevisions returns the revisions of a shard that their streams do not list.
func missingRevisions(streams map[model.StreamName]*model.Stream, shard model.TrashShard) map[trashPosition]bool {
	missing := map[trashPosition]bool{}
	for _, removal := range shard.Removals() {
		if s := streams[removal.Stream]; s != nil && s.UID == removal.UID {
			removal = Missing(*s, removal)
		}
		for _, t := range removal.Tags {
			for _, position := range t.Removed {
				missing[trashPosition{removal.Stream, t.Before.Name, position}] = true
			}
		}
	}
	return missing
}

// reviewedStreams returns the snapshot's streams without those of the trash.
func (c *catalog) reviewedStreams() []stream {
	streams := make([]stream, 0, len(c.snapshot.Streams))
	for i := range c.snapshot.Streams {
		if s := &c.snapshot.Streams[i]; s.Name.Namespace != c.snapshot.State.Namespace || !c.trashShards[s.Name.Name] {
			streams = append(streams, stream{Stream: s, age: c.snapshot.Taken.Sub(s.Created)})
		}
	}
	return streams
}

// isTrashHold reports whether a reference is a hold's, on the stream of its own shard.
func (c *catalog) isTrashHold(ref *model.Reference) bool {
	user := ref.User
	return c.trashShards[user.Name] && user.Kind == "ReplicaSet" && user.Namespace == c.snapshot.State.Namespace && user.Source == "" &&
		strings.Contains(ref.Text, "/"+user.Namespace+"/"+user.Name+"@")
}

// origin is the stream that an untagged image is shown under: where it was trashed from, or else pushed to.
func (c *catalog) origin(image imageID) model.StreamName {
	if entries := c.trashed[image]; len(entries) > 0 {
		return entries[0].Stream
	}
	return c.images[image].Origin
}

// untaggedGroup names the namespace that an untagged image is shown under.
func (c *catalog) untaggedGroup(image imageID) string {
	if len(c.trashed[image]) > 0 {
		return trashGroup
	}
	return "(untagged)"
}

// tagsAreKnown reports whether the trash says which tags an image had.
func (c *catalog) tagsAreKnown(image imageID) bool {
	return slices.ContainsFunc(c.trashed[image], func(entry *model.TrashEntry) bool { return entry.Before != nil })
}

// trashedRevisions lets a reference to an old tag find its image.
func (c *catalog) trashedRevisions() (removed []model.RemovedRevision) {
	for _, shard := range c.snapshot.State.Trash {
		for i := range shard.Entries {
			if entry := &shard.Entries[i]; entry.Before != nil && !c.returned[entry] {
				removed = append(removed, model.RemovedRevision{
					Stream: entry.Stream, Tag: entry.Before.Name, Digest: entry.Digest,
					Created: entry.Before.Revisions[entry.Position].Created, Newest: entry.Position == 0, AsOf: entry.Trashed,
				})
			}
		}
	}
	return removed
}
