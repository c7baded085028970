package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

const seenKind = "FirstSeen"

// seenRecord says when each tag of a registry was first seen at its digest.
type seenRecord struct {
	files.Header
	// Listed holds when the catalog was last read, by prefix.
	Listed       map[string]time.Time                `json:"listed"`
	Repositories map[model.StreamName]seenRepository `json:"repositories"`
}

type seenRepository struct {
	// Read is when the last review began that read it whole.
	Read time.Time          `json:"read,omitzero"`
	Tags map[string]seenTag `json:"tags"`
}

type seenTag struct {
	Digest model.Digest `json:"digest"`
	Seen   time.Time    `json:"seen"`
	// After is when the last review began that did not see it so. It is zero if none came before.
	After time.Time `json:"after,omitzero"`
}

// loadSeen reads the record again, since another review may have added to it.
// It refuses a damaged one: without it, a tag that was moved would seem as old as its image.
func (r *Reader) loadSeen() error {
	if r.seen.Repositories == nil {
		r.seen = seenRecord{Header: files.NewHeader(seenKind), Listed: map[string]time.Time{}, Repositories: map[model.StreamName]seenRepository{}}
	}
	path := r.options.SeenFile
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var record seenRecord
	if err == nil {
		err = json.Unmarshal(content, &record)
	}
	switch {
	case err == nil && record.Kind == seenKind && record.APIVersion != model.APIVersion:
		return fmt.Errorf("%s has the format %.60q, and this release reads %s: use a newer one", path, record.APIVersion, model.APIVersion)
	case err == nil && (record.Kind != seenKind || record.Repositories == nil || record.Listed == nil):
		err = errors.New("it is not such a record")
	}
	if err != nil {
		return fmt.Errorf("cannot read when each tag was first seen, in %s: %w\nrepair that file, or move it away to start counting again", path, err)
	}
	r.seen = record
	return nil
}

// hasRead reports whether the manifests of the repository are likely in memory or in the cache.
func (r *Reader) hasRead(name model.StreamName) bool {
	return r.warm && len(r.seen.Repositories[name].Tags) > 0
}

// noteSeen adds the repositories that were read whole to the record, and saves it.
func (r *Reader) noteSeen(snapshot *model.Snapshot) error {
	// A tag is known to exist only once it has been read, so this is not Taken.
	now := r.options.Adapter.Now().UTC()
	for _, s := range snapshot.Streams {
		before, known := r.seen.Repositories[s.Name]
		if !known {
			before.Read = r.seen.lastListed(s.Name)
		}
		if snapshot.Registry.Unread[s.Name] == "" {
			before = before.with(s.Tags, snapshot.Taken, now)
		}
		r.seen.Repositories[s.Name] = before
	}
	if len(r.options.Repositories) == 0 {
		r.seen.Listed[r.options.Address.Prefix] = snapshot.Taken
	}
	if r.options.SeenFile == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.options.SeenFile), 0o700); err != nil {
		return err
	}
	return files.Write(r.options.SeenFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(r.seen) })
}

func (before seenRepository) with(tags []model.Tag, began, now time.Time) seenRepository {
	after := seenRepository{Read: began, Tags: make(map[string]seenTag, len(tags))}
	for _, tag := range tags {
		seen := before.Tags[tag.Name]
		if digest := tag.Revisions[0].Digest; seen.Digest != digest {
			seen = seenTag{Digest: digest, Seen: now, After: before.Read}
		}
		after.Tags[tag.Name] = seen
	}
	return after
}

// lastListed returns when a catalog that would have shown the repository was last read.
func (record seenRecord) lastListed(name model.StreamName) (last time.Time) {
	for prefix, listed := range record.Listed {
		if (repos.Address{Prefix: prefix}).Covers(name) && listed.After(last) {
			last = listed
		}
	}
	return last
}
