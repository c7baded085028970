package files

import (
	"time"
	"unique"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

type snapshotHead struct {
	Header
	Cluster        model.Cluster          `json:"cluster"`
	Taken          time.Time              `json:"taken"`
	ImagesVersion  string                 `json:"imagesVersion,omitzero"`
	StreamsVersion string                 `json:"streamsVersion,omitzero"`
	Counts         snapshotCounts         `json:"counts"`
	Kinds          []model.KindStatus     `json:"kinds,omitempty"`
	Pruner         *model.ScheduledPruner `json:"pruner,omitzero"`
	SizeLimits     map[string]int64       `json:"sizeLimits,omitempty"`
	Mirrors        []mirrorRecord         `json:"mirrors,omitempty"`
	Dump           *model.Dump            `json:"dump,omitzero"`
	Warnings       []string               `json:"warnings,omitempty"`
}

type snapshotCounts struct {
	Streams    int `json:"streams"`
	Blobs      int `json:"blobs"`
	Images     int `json:"images"`
	References int `json:"references"`
}

func countsOf(s *model.Snapshot) snapshotCounts {
	return snapshotCounts{Streams: len(s.Streams), Blobs: s.Blobs.Len(), Images: len(s.Images), References: len(s.References)}
}

type mirrorRecord struct {
	Set     model.ObjectID `json:"set"`
	Source  string         `json:"source"`
	Mirrors []string       `json:"mirrors,omitempty"`
	ByTag   bool           `json:"byTag,omitzero"`
}

func newSnapshotHead(s *model.Snapshot) snapshotHead {
	return snapshotHead{
		Header: NewHeader(kindSnapshot), Cluster: s.Cluster, Taken: s.Taken.UTC(), Counts: countsOf(s),
		ImagesVersion: s.ImagesVersion, StreamsVersion: s.StreamsVersion,
		Kinds: s.Kinds, Pruner: s.Pruner, SizeLimits: s.SizeLimits, Dump: s.Dump, Warnings: s.Warnings,
		Mirrors: seq.MapSlice(s.Mirrors, func(m model.Mirror) mirrorRecord { return mirrorRecord(m) }),
	}
}

func (h snapshotHead) fill(s *model.Snapshot) {
	s.Cluster, s.Taken, s.ImagesVersion, s.StreamsVersion = h.Cluster, h.Taken, h.ImagesVersion, h.StreamsVersion
	s.Kinds, s.Pruner, s.SizeLimits, s.Warnings = h.Kinds, h.Pruner, h.SizeLimits, h.Warnings
	s.Dump = h.Dump
	s.Mirrors = seq.MapSlice(h.Mirrors, func(m mirrorRecord) model.Mirror { return model.Mirror(m) })
}

type streamRecord struct {
	Name         model.StreamName `json:"name"`
	UID          string           `json:"uid,omitzero"`
	Created      time.Time        `json:"created,omitzero"`
	LocalLookup  bool             `json:"localLookup,omitzero"`
	InternalHost string           `json:"internalHost,omitzero"`
	PublicHost   string           `json:"publicHost,omitzero"`
	Keep         string           `json:"keep,omitzero"`
	Tags         []model.Tag      `json:"tags,omitempty"`
}

func newStreamRecord(s model.Stream) streamRecord { return streamRecord(s) }

func (s *snapshotReader) addStream(record streamRecord) {
	for _, tag := range record.Tags {
		for i := range tag.Revisions {
			tag.Revisions[i].Source = unique.Make(tag.Revisions[i].Source).Value()
		}
	}
	s.Streams = append(s.Streams, model.Stream(record))
}

// blobRecord is known by its position in the list, from 0.
type blobRecord struct {
	Digest model.Digest `json:"digest"`
	Size   int64        `json:"size"`
}

func (s *snapshotReader) addBlob(record blobRecord) { s.Blobs.Add(model.Blob(record)) }

type imageRecord struct {
	Digest     model.Digest      `json:"digest"`
	UID        string            `json:"uid,omitzero"`
	Created    time.Time         `json:"created,omitzero"`
	Origin     model.StreamName  `json:"origin,omitzero"`
	Managed    bool              `json:"managed,omitzero"`
	Size       int64             `json:"size,omitzero"`
	Config     model.Digest      `json:"config,omitzero"`
	Blobs      []model.BlobID    `json:"blobs,omitempty"`
	Children   []childRecord     `json:"children,omitempty"`
	Provenance *model.Provenance `json:"provenance,omitzero"`
}

type childRecord struct {
	Digest       model.Digest `json:"digest"`
	Platform     string       `json:"platform,omitzero"`
	ManifestSize int64        `json:"manifestSize,omitzero"`
}

func newImageRecord(i model.Image) imageRecord {
	return imageRecord{
		Digest: i.Digest, UID: i.UID, Created: i.Created, Origin: i.Origin, Managed: i.Managed, Size: i.Size, Config: i.Config, Blobs: i.Blobs,
		Children: seq.MapSlice(i.Children, func(c model.Child) childRecord { return childRecord(c) }), Provenance: i.Provenance,
	}
}

func (s *snapshotReader) addImage(i imageRecord) {
	if p := i.Provenance; p != nil {
		p.Source, p.Base = unique.Make(p.Source).Value(), unique.Make(p.Base).Value()
	}
	s.Images = append(s.Images, model.Image{
		Digest: i.Digest, UID: i.UID, Created: i.Created, Origin: sharedStream(i.Origin), Managed: i.Managed, Size: i.Size, Config: i.Config, Blobs: i.Blobs,
		Children: seq.MapSlice(i.Children, func(c childRecord) model.Child { return model.Child(c) }), Provenance: i.Provenance,
	})
}
