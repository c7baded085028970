package snapshotcache

import (
	"runtime/debug"
	"time"

	"github.com/prune-review/prune-review/model"
)

// format changes whenever a cached type does, or what is read from an Image into it.
const format = "prune-review/cache/v1"

// batchSize bounds how many records are in memory at once.
const batchSize = 1024

// header starts the file. Batches follow it.
type header struct{ Format, Release, Server, Scope string }

// newHeader names the release, since another may read an Image differently.
func newHeader(server, scope string) header {
	h := header{Format: format, Server: server, Scope: scope}
	if build, ok := debug.ReadBuildInfo(); ok {
		h.Release = build.Main.Version
	}
	return h
}

// batch has one of its fields set. They come in this order.
type batch struct {
	Blobs   []model.Blob
	Images  []model.Image
	Rest    *rest
	Streams []model.Stream
	// References have a User only where it is not that of the one before.
	References []model.Reference
	Trash      *trashShard
}

// rest is the small parts of a snapshot.
type rest struct {
	Cluster    model.Cluster
	Taken      time.Time
	Mirrors    []model.Mirror
	State      model.StateNamespace // without its trash
	SizeLimits map[string]int64
	Pruner     *model.ScheduledPruner
	Kinds      []model.KindStatus
}

// trashShard stores a tag once for a run of entries that come from it.
type trashShard struct {
	Name    string
	Entries []model.TrashEntry
	// SameTag is set where an entry's Before is that of the one before.
	SameTag []bool
}
