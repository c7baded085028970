package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"time"

	"github.com/prune-review/prune-review/model"
)

const (
	// removedTagsMemory bounds what every review spends on reading old journals.
	removedTagsMemory = 30 * 24 * time.Hour
	maxJournalLine    = 256 << 20
)

// RemovedRevisions returns what the cluster's recent journals took out of its streams.
// It passes over what it cannot read: a review keeps more without a record.
func RemovedRevisions(paths []string, cluster model.Cluster) []model.RemovedRevision {
	var removed []model.RemovedRevision
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) < removedTagsMemory {
			removed = append(removed, removedIn(path, cluster)...)
		}
	}
	return removed
}

func removedIn(path string, cluster model.Cluster) (removed []model.RemovedRevision) {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxJournalLine)
	var start Record
	for lines.Scan() {
		// Most lines are about blobs and links, and are not worth decoding.
		if start.Step == stepStart && bytes.Contains(lines.Bytes(), []byte(`"digest"`)) && !bytes.Contains(lines.Bytes(), []byte(`"removal"`)) {
			continue
		}
		var r Record
		if json.Unmarshal(lines.Bytes(), &r) != nil {
			continue
		}
		if r.Step == stepStart {
			start = r
		}
		if start.APIVersion != model.APIVersion || start.Cluster.Server != cluster.Server {
			break
		}
		if r.Step == StepRemove && wellFormed(r.Removal) {
			removed = append(removed, r.Removal.RemovedRevisions(start.Time)...)
		}
	}
	return removed
}
