package imagecache

import (
	"encoding/gob"
	"errors"
	"io"
	"runtime/debug"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// format changes whenever a record does, or what is read from an Image into it.
const format = "prune-review/image-cache/v1"

// batchSize bounds how many records are in memory at once.
const batchSize = 1024

// header starts the file. Batches follow it: the blobs, then the Images.
type header struct{ Format, Release, Server string }

// newHeader names the release, since another may read an Image differently.
func newHeader(server string) header {
	h := header{Format: format, Server: server}
	if build, ok := debug.ReadBuildInfo(); ok {
		h.Release = build.Main.Version
	}
	return h
}

type batch struct {
	Blobs  []blobRecord
	Images []imageRecord
}

func encode(w io.Writer, h header, s *model.Snapshot) error {
	encoder := gob.NewEncoder(w)
	err := encoder.Encode(h)
	var blobs []blobRecord
	for id := 0; id < s.Blobs.Len() && err == nil; {
		for blobs = blobs[:0]; id < s.Blobs.Len() && len(blobs) < batchSize; id++ {
			blob := s.Blobs.At(model.BlobID(id))
			blobs = append(blobs, blobRecord{Digest: digest(blob.Digest), Size: blob.Size})
		}
		err = encoder.Encode(batch{Blobs: blobs})
	}
	if err != nil {
		return err
	}
	var images []imageRecord
	for some := range slices.Chunk(s.Images, batchSize) {
		images = images[:0]
		for _, image := range some {
			if isFinal(image) {
				images = append(images, newImageRecord(image))
			}
		}
		if err := encoder.Encode(batch{Images: images}); err != nil {
			return err
		}
	}
	return nil
}

// isFinal leaves out an Image that lists no content, which an update may yet fill
// in, and one with no UID, which could not be told from a successor.
func isFinal(image model.Image) bool {
	return image.UID != "" && len(image.Blobs)+len(image.Children) > 0
}

func decode(r io.Reader, want header) (*model.Snapshot, error) {
	decoder := gob.NewDecoder(r)
	var got header
	if err := decoder.Decode(&got); err != nil || got != want {
		return nil, errors.New("it is of another format, release or cluster")
	}
	s, shared := &model.Snapshot{}, sharedStrings{}
	isUnlisted := func(id model.BlobID) bool { return id < 0 || int(id) >= s.Blobs.Len() }
	for {
		var next batch
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil {
			return nil, err
		}
		for _, blob := range next.Blobs {
			s.Blobs.Add(model.Blob{Digest: model.Digest(blob.Digest), Size: blob.Size})
		}
		for _, record := range next.Images {
			if slices.ContainsFunc(record.Blobs, isUnlisted) {
				return nil, errors.New("an Image has a blob that is not listed")
			}
			s.Images = append(s.Images, record.image(shared))
		}
	}
}
