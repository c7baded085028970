package apply

import (
	"sync"
	"time"

	"github.com/prune-review/prune-review/model"
)

// guard decides, at the last moment, whether a blob or an Image may still go,
// and remembers which deletes were sent.
type guard struct {
	mu sync.Mutex
	// arrived holds what was pushed or tagged since the last snapshot.
	arrived map[model.Digest]bool
	// deleted holds the blobs that this run is sure to have deleted. maybeDeleted
	// holds those that may be gone, and so keep a revision from being put back.
	deleted, maybeDeleted map[model.Digest]bool
	// sent holds every delete of this run, whatever came of it.
	sent sentDeletes
	// slowest is the longest that a delete has taken.
	slowest time.Duration
	// late names the arrivals that needed a blob whose delete was already sent.
	late map[string]bool
}

func newGuard() *guard {
	return &guard{
		deleted: map[model.Digest]bool{}, maybeDeleted: map[model.Digest]bool{}, late: map[string]bool{},
		sent: sentDeletes{blobs: map[model.Digest]bool{}, images: map[model.Digest]bool{}, planned: map[model.Digest]string{}},
	}
}

// startRound starts from a new snapshot, which accounts for the earlier arrivals.
func (g *guard) startRound(images []model.ImageWork) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.arrived = map[model.Digest]bool{}
	for _, image := range images {
		g.sent.planned[image.Digest] = image.UID
	}
}

// protect protects what an arrival needs.
func (g *guard) protect(arrival model.Arrival, needs []model.Digest) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, digest := range needs {
		g.arrived[digest] = true
		if g.sent.blobs[digest] {
			g.late[arrivalName(arrival)] = true
		}
	}
}

func arrivalName(arrival model.Arrival) string {
	if arrival.Stream == (model.StreamName{}) {
		return "image " + arrival.Digests[0].Short()
	}
	return "stream " + arrival.Stream.String()
}

// beginBlobDelete reports whether a blob is still to be deleted, and notes the attempt.
func (g *guard) beginBlobDelete(blob model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.arrived[blob] {
		return false
	}
	g.sent.blobs[blob], g.maybeDeleted[blob] = true, true
	return true
}

// beginImageDelete is beginBlobDelete for an Image.
func (g *guard) beginImageDelete(image model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.arrived[image] {
		return false
	}
	g.sent.images[image] = true
	return true
}

func (g *guard) confirmDeleted(blob model.Digest) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.deleted[blob] = true
}

func (g *guard) recordLatency(took time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.slowest = max(g.slowest, took)
}

// goneOrSpared reports whether a blob is gone, or has another Image to record it.
func (g *guard) goneOrSpared(blob model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.deleted[blob] || g.arrived[blob]
}

// spared reports whether an arrival has kept a blob's delete from being sent.
func (g *guard) spared(blob model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.arrived[blob] && !g.sent.blobs[blob]
}
