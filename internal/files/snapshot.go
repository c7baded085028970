package files

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

const maxSnapshotBytes = 2 * input.GiB

// ErrNotSnapshot is ReadSnapshot's answer for a folder, a pipe or a file that is
// none of ours. It may be a dump of a cluster.
var ErrNotSnapshot = errors.New("not a snapshot")

// ourFile finds our apiVersion as a file's first key, or after its kind.
var ourFile = regexp.MustCompile(`^(?:\s|\{|---|(?:#|//).*|"?kind"?\s*:.*?[,\n])*"?apiVersion"?\s*:\s*"?prune-review\\?/`)

// WriteSnapshot writes a snapshot as JSON, one entry a line.
func WriteSnapshot(w io.Writer, s *model.Snapshot) error {
	m := newMappingWriter(w, JSON)
	writeFields(m, newSnapshotHead(s))
	writeList(m, "streams", seq.Map(slices.Values(s.Streams), newStreamRecord))
	writeList(m, "blobs", func(yield func(blobRecord) bool) {
		for id := 0; id < s.Blobs.Len() && yield(blobRecord(s.Blobs.At(model.BlobID(id)))); {
			id++
		}
	})
	writeList(m, "images", seq.Map(slices.Values(s.Images), newImageRecord))
	writeList(m, "users", userRecords(s.References))
	return m.close()
}

// ReadSnapshot reads what WriteSnapshot wrote. It takes nothing from a pipe, so
// that the caller can still read a dump from it.
func ReadSnapshot(path string) (*model.Snapshot, error) {
	if input.NotAFile(path) {
		return nil, &input.Error{File: path, Err: ErrNotSnapshot}
	}
	r, err := input.Open(path, maxSnapshotBytes)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if start, _ := r.Peek(r.Size()); !ourFile.Match(start) && !hasOurVersion(path) {
		return nil, &input.Error{File: path, Err: ErrNotSnapshot}
	}
	s := snapshotReader{Snapshot: &model.Snapshot{}}
	err = r.ReadEntries(input.Entries{
		Lists: map[string]func(input.Document) error{
			"streams": each(s.addStream), "blobs": each(s.addBlob), "images": each(s.addImage), "users": each(s.addUser),
		},
		Rest: s.readRest,
	})
	if err == nil {
		err = s.checkWhole(path)
	}
	if err != nil {
		return nil, err
	}
	return s.Snapshot, nil
}

// hasOurVersion finds our apiVersion wherever a tool has moved it among the keys of a JSON file.
func hasOurVersion(path string) bool {
	r, err := input.Open(path, maxSnapshotBytes)
	if err != nil {
		return false
	}
	defer r.Close()
	d := jsontext.NewDecoder(r)
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return false
	}
	for d.PeekKind() == '"' {
		if key, err := d.ReadToken(); err == nil && key.String() == "apiVersion" {
			version, err := d.ReadToken()
			return err == nil && strings.HasPrefix(version.String(), ourGroup)
		}
		if d.SkipValue() != nil {
			break
		}
	}
	return false
}

type snapshotReader struct {
	*model.Snapshot
	want snapshotCounts
}

// snapshotRest is a snapshot less its entries.
type snapshotRest struct {
	snapshotHead
	Streams []streamRecord `json:"streams"`
	Blobs   []blobRecord   `json:"blobs"`
	Images  []imageRecord  `json:"images"`
	Users   []userRecord   `json:"users"`
}

func (s *snapshotReader) readRest(doc input.Document) error {
	var rest snapshotRest
	if err := cmp.Or(checkHeader(doc, kindSnapshot), doc.Unmarshal(&rest)); err != nil {
		return err
	}
	rest.fill(s.Snapshot)
	s.want = rest.Counts
	return nil
}

// checkWhole finds entries that were lost, after which a blob's number would be another's.
func (s *snapshotReader) checkWhole(path string) error {
	if got := countsOf(s.Snapshot); got != s.want {
		return input.Errorf(path, 0, "the snapshot is damaged: it holds %+v, and should hold %+v; take it again", got, s.want)
	}
	for _, image := range s.Images {
		if slices.ContainsFunc(image.Blobs, func(id model.BlobID) bool { return id < 0 || int(id) >= s.Blobs.Len() }) {
			return input.Errorf(path, 0, "the snapshot is damaged: image %s has a blob that it does not list; take it again", image.Digest)
		}
	}
	return nil
}
