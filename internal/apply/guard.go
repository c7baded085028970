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
	deletes *ledger
	// planned holds the UID of each Image that was to go.
	planned map[model.Digest]string
	// slowest is the longest that a delete has taken.
	slowest time.Duration
	// late names the arrivals that needed a blob whose delete was already sent.
	late map[string]bool
}

func newGuard(snapshot *model.Snapshot) *guard {
	return &guard{deletes: newLedger(snapshot), planned: map[model.Digest]string{}, late: map[string]bool{}}
}

// startRound starts from a new snapshot, which accounts for the earlier arrivals.
func (g *guard) startRound(images []model.ImageWork) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.arrived = map[model.Digest]bool{}
	for _, image := range images {
		g.planned[image.Digest] = image.UID
	}
}

// protect protects what an arrival needs.
func (g *guard) protect(arrival model.Arrival, needs []model.Digest) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, digest := range needs {
		g.arrived[digest] = true
		if g.deletes.has(digest, blobSent) {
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
	g.deletes.set(blob, blobSent|blobMaybeGone)
	return true
}

// beginImageDelete is beginBlobDelete for an Image.
func (g *guard) beginImageDelete(image model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.arrived[image] {
		return false
	}
	g.deletes.set(image, imageSent)
	return true
}

func (g *guard) confirmDeleted(blob model.Digest) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.deletes.set(blob, blobGone)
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
	return g.deletes.has(blob, blobGone) || g.arrived[blob]
}

// spared reports whether an arrival has kept a blob's delete from being sent.
func (g *guard) spared(blob model.Digest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.arrived[blob] && !g.deletes.has(blob, blobSent)
}
