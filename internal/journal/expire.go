package journal

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Contents tells what a registry holds now.
type Contents interface {
	// Restorable returns the images of a removal that could be listed again.
	Restorable(model.Removal) []model.Digest
	// Needs returns the blobs of an image.
	Needs(model.Digest) []model.Digest
}

// Expire removes the cluster's finished journals in the state folder that were
// last written before cutoff. A journal stays while it can restore something, and
// while it tells that such an image has lost a blob or a link.
func Expire(cluster model.Cluster, cutoff time.Time, contents Contents) error {
	old, recent := splitByAge(Paths(""), cluster, cutoff)
	if len(old) == 0 {
		return nil
	}
	needed := map[model.Digest]bool{}
	restores := map[string]bool{}
	// One at a time, since a journal can have hundreds of megabytes.
	for _, path := range slices.Concat(old, recent) {
		log, err := Read(path)
		if err != nil {
			return fmt.Errorf("no old journal was removed: %w", err)
		}
		for _, removal := range log.Removals {
			for _, image := range contents.Restorable(removal) {
				restores[path] = true
				for _, blob := range contents.Needs(image) {
					needed[blob] = true
				}
			}
		}
	}
	var failures []error
	for _, path := range old {
		if !restores[path] && !tellsOf(path, needed) {
			failures = append(failures, os.Remove(path))
		}
	}
	return errors.Join(failures...)
}

// splitByAge counts an unfinished journal as recent.
func splitByAge(paths []string, cluster model.Cluster, cutoff time.Time) (old, recent []string) {
	for _, path := range paths {
		first, last := firstAndLast(path)
		info, err := os.Stat(path)
		switch {
		case err != nil || first.Kind != journalKind || first.Cluster.Server != cluster.Server:
		case last.Step == stepEnd && info.ModTime().Before(cutoff):
			old = append(old, path)
		default:
			recent = append(recent, path)
		}
	}
	return old, recent
}

// tellsOf reports whether the journal may have deleted one of the blobs, or a link to it.
func tellsOf(path string, blobs map[model.Digest]bool) bool {
	if len(blobs) == 0 {
		return false
	}
	log, err := Read(path)
	isNeeded := func(blob model.Digest) bool { return blobs[blob] }
	return err != nil || slices.ContainsFunc(log.Blobs, isNeeded) || slices.ContainsFunc(log.Links, isNeeded)
}
