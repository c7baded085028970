package apply

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

const (
	staleLinks    bug = "listing the links again shows the old times"
	hiddenGap     bug = "a listing that failed part way looks complete"
	ignoredPause  bug = "a paused registry takes pushes"
	blindStorage  bug = "the storage calls a blob gone when the registry does"
	linklessBlobs bug = "the links are never listed"
)

const orphanSize = 100

// orphanWorld is a registry with orphans, and pushes that come to need them.
// It checks the invariant of orphans at every delete.
type orphanWorld struct {
	Registry // only blobs are deleted
	Streams
	rand           *rand.Rand
	bug            bug
	faults, bustle int
	serial         int

	// stored and linked hold the times of the blobs and of their newest links.
	stored, linked map[model.Digest]time.Time
	images         []orphanImage
	// asked has seen that its layer exists, and is yet to become an Image.
	asked   *orphanImage
	paused  bool
	watcher func(model.Arrival)

	// mustStay holds what was recent when the links were last listed.
	mustStay  map[model.Digest]bool
	approved  map[model.Digest]bool
	confirmed map[model.Digest]bool
	walks     int
	// unlisted is set from a failed listing until a complete one.
	unlisted, lookFailed bool
	freed                int64
	violation            error
}

type orphanImage struct{ digest, layer model.Digest }

func newOrphanWorld(seed uint64, b bug) *orphanWorld {
	w := &orphanWorld{
		rand: rand.New(rand.NewPCG(seed, 2)), bug: b,
		stored: map[model.Digest]time.Time{}, linked: map[model.Digest]time.Time{}, confirmed: map[model.Digest]bool{},
	}
	old := time.Now().Add(-30 * 24 * time.Hour)
	for range 2 {
		w.register(orphanImage{digest: w.store(old), layer: w.store(old)})
	}
	for range 4 + w.rand.IntN(12) {
		times := []time.Time{old, old, old, old, time.Now(), {}}
		w.linked[w.store(times[w.rand.IntN(len(times))])] = times[w.rand.IntN(len(times))]
	}
	w.faults, w.bustle = []int{0, 5, 20}[w.rand.IntN(3)], []int{0, 2, 5}[w.rand.IntN(3)]
	return w
}

func (w *orphanWorld) oneIn(n int) bool { return n > 0 && w.rand.IntN(n) == 0 }

func (w *orphanWorld) violate(format string, args ...any) {
	w.violation = cmp.Or(w.violation, fmt.Errorf(format, args...))
}

func (w *orphanWorld) store(at time.Time) model.Digest {
	w.serial++
	digest := model.DigestOf(fmt.Append(nil, w.serial))
	w.stored[digest] = at
	return digest
}

func (w *orphanWorld) register(image orphanImage) {
	w.images = append(w.images, image)
	if w.watcher != nil && w.bug != deafWatch {
		w.watcher(model.Arrival{Digests: []model.Digest{image.digest, image.layer}})
	}
}

func (w *orphanWorld) finishPush() {
	if image := w.asked; image != nil {
		w.asked = nil
		w.register(*image)
	}
}

// act lets a push upload a blob, mount one, or only ask whether one exists.
func (w *orphanWorld) act() {
	if !w.oneIn(w.bustle) || w.paused && w.bug != ignoredPause {
		return
	}
	blobs := slices.SortedFunc(maps.Keys(w.stored), model.Digest.Compare)
	switch layer := blobs[w.rand.IntN(len(blobs))]; w.rand.IntN(4) {
	case 0:
		w.store(time.Now())
	case 1:
		w.linked[layer] = time.Now()
	case 2:
		w.register(orphanImage{digest: w.store(time.Now()), layer: layer})
	default:
		w.finishPush()
		w.asked = &orphanImage{digest: w.store(time.Now()), layer: layer}
	}
}

func (w *orphanWorld) pause(context.Context) error {
	w.finishPush()
	w.paused = true
	return nil
}

func (w *orphanWorld) String() string { return "simulated" }

func (w *orphanWorld) Walk(_ context.Context, folder string, visit func(storage.File)) error {
	w.act()
	w.walks++
	times, path := w.stored, storage.BlobPath
	if folder == "blobs" {
		w.mustStay = map[model.Digest]bool{}
	} else {
		times, path = w.linked, func(d model.Digest) string {
			return "repositories/a/b/_layers/" + strings.Replace(d.String(), ":", "/", 1) + "/link"
		}
	}
	w.unlisted = w.oneIn(2 * w.faults)
	for i, digest := range slices.SortedFunc(maps.Keys(times), model.Digest.Compare) {
		at := times[digest]
		if at.IsZero() || time.Since(at) < storage.DefaultOrphanAge {
			w.mustStay[digest] = true
		}
		hidden := folder != "blobs" && (w.bug == linklessBlobs || w.bug == staleLinks && w.walks > 2)
		if !hidden && (!w.unlisted || i < len(times)/2) {
			visit(storage.File{Path: path(digest), Size: orphanSize, Modified: at})
		}
	}
	if w.unlisted && w.bug != hiddenGap {
		return errFlaky
	}
	return nil
}

func (w *orphanWorld) Stat(_ context.Context, paths []string, visit func(storage.File)) error {
	if w.oneIn(4 * w.faults) {
		return errFlaky
	}
	for digest, at := range w.stored {
		if path := storage.BlobPath(digest); slices.Contains(paths, path) && (w.bug != blindStorage || !w.confirmed[digest]) {
			visit(storage.File{Path: path, Size: orphanSize, Modified: at})
		}
	}
	return nil
}

func (w *orphanWorld) snapshot() *model.Snapshot {
	s := &model.Snapshot{Cluster: testCluster, Taken: time.Now()}
	for _, image := range w.images {
		layer := s.Blobs.Add(model.Blob{Digest: image.layer, Size: orphanSize})
		s.Images = append(s.Images, model.Image{Digest: image.digest, UID: "uid", Created: w.stored[image.digest], Managed: true, Blobs: []model.BlobID{layer}})
	}
	return s
}

func (w *orphanWorld) RefreshImages(_ context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	afterDeletes := w.watcher == nil && len(w.confirmed) > 0
	if afterDeletes {
		w.finishPush()
	} else {
		w.act()
	}
	if w.lookFailed = w.oneIn(3 * w.faults); w.lookFailed {
		return nil, errFlaky
	}
	if w.bug == noCatchUp || w.bug == noLastLook && afterDeletes {
		return previous, nil
	}
	return w.snapshot(), nil
}

func (w *orphanWorld) WatchOnce(ctx context.Context, _ *model.Snapshot, arrived func(model.Arrival)) (func() error, error) {
	if w.oneIn(w.faults) {
		return nil, errFlaky
	}
	w.watcher = arrived
	return func() error { <-ctx.Done(); w.watcher = nil; return nil }, nil
}

func (w *orphanWorld) DeleteImage(context.Context, model.Digest, string) error {
	w.violate("an Image was deleted")
	return nil
}

func (w *orphanWorld) CheckDelete(context.Context) error { return nil }

func (w *orphanWorld) DeleteBlob(_ context.Context, blob model.Digest) error {
	defer w.act()
	switch {
	case !w.approved[blob]:
		w.violate("%s was not approved", blob.Short())
	case w.unlisted:
		w.violate("%s was deleted after a listing had failed", blob.Short())
	case w.mustStay[blob]:
		w.violate("%s was uploaded or mounted lately, or has no time", blob.Short())
	case slices.ContainsFunc(w.images, func(i orphanImage) bool { return i.layer == blob || i.digest == blob }):
		w.violate("an Image records %s", blob.Short())
	}
	if w.oneIn(w.faults) {
		return errFlaky
	}
	w.confirmed[blob] = true
	if _, stored := w.stored[blob]; stored && !w.oneIn(w.faults) { // as on S3, it may confirm and not delete
		delete(w.stored, blob)
		w.freed += orphanSize
	}
	return nil
}
