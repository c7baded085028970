package apply

import (
	"sync"

	"github.com/prune-review/prune-review/model"
)

// guard decides, at the last moment, whether a blob or an Image may still go.
type guard struct {
	mu sync.Mutex
	// arrived holds what was pushed or tagged since the last snapshot.
	arrived map[model.Digest]bool
	// deleted holds the blobs that this run is sure to have deleted. doubtful
	// holds all for which this run or an unfinished one sent a delete.
	deleted, doubtful map[model.Digest]bool
}

func newGuard() *guard {
	return &guard{deleted: map[model.Digest]bool{}, doubtful: map[model.Digest]bool{}}
}

// reset starts from a new snapshot, which accounts for the earlier arrivals.
func (g *guard) reset() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.arrived = map[model.Digest]bool{}
}

// save protects digests, and returns one that comes too late, if any does.
func (g *guard) save(digests []model.Digest) (late model.Digest) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, digest := range digests {
		if g.deleted[digest] && !g.arrived[digest] {
			late = digest
		}
		g.arrived[digest] = true
	}
	return late
}

func (g *guard) saved(digest model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.arrived[digest]
}

// claim reports whether a blob is still to be deleted, and notes the attempt.
func (g *guard) claim(blob model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.arrived[blob] || g.deleted[blob] {
		return false
	}
	g.doubtful[blob] = true
	return true
}

func (g *guard) confirm(blob model.Digest) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.deleted[blob] = true
}

// dealtWith reports whether a blob is gone, or has another Image to record it.
func (g *guard) dealtWith(blob model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.deleted[blob] || g.arrived[blob]
}
