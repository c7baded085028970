package snapshotcache

import (
	"encoding/gob"
	"errors"
	"io"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// extent is how much of a file is decoded.
type extent int

const (
	// imagesOnly is the Images and their blobs, which serve any scope.
	imagesOnly extent = iota
	wholeSnapshot
)

func decode(r io.Reader, want header, wanted extent) (*model.Snapshot, error) {
	decoder := gob.NewDecoder(r)
	var got header
	err := decoder.Decode(&got)
	if wanted == imagesOnly {
		got.Scope = want.Scope
	}
	if err != nil || got != want {
		return nil, errors.New("it is of another format, release, cluster or scope")
	}
	b := builder{snapshot: &model.Snapshot{}, strings: map[string]string{}}
	for {
		var next batch
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) || next.Rest != nil && wanted == imagesOnly {
			return b.snapshot, nil
		}
		if err == nil {
			err = b.add(next)
		}
		if err != nil {
			return nil, err
		}
	}
}

// builder puts a snapshot together, and shares again what gob has copied.
type builder struct {
	snapshot *model.Snapshot
	strings  map[string]string
	user     *model.User // that of the last reference
}

func (b *builder) add(next batch) error {
	s := b.snapshot
	for _, blob := range next.Blobs {
		s.Blobs.Add(blob)
	}
	for _, image := range next.Images {
		if slices.ContainsFunc(image.Blobs, func(id model.BlobID) bool { return id < 0 || int(id) >= s.Blobs.Len() }) {
			return errors.New("an Image has a blob that is not listed")
		}
		b.share(&image.Origin.Namespace, &image.Origin.Name)
		if p := image.Provenance; p != nil {
			b.share(&p.Source, &p.Base)
		}
		s.Images = append(s.Images, image)
	}
	if r := next.Rest; r != nil {
		s.Cluster, s.Taken, s.Mirrors, s.State = r.Cluster, r.Taken, r.Mirrors, r.State
		s.SizeLimits, s.Pruner, s.Kinds = r.SizeLimits, r.Pruner, r.Kinds
	}
	for _, stream := range next.Streams {
		b.addStream(stream)
	}
	for _, reference := range next.References {
		b.addReference(reference)
	}
	if next.Trash != nil {
		s.State.Trash = append(s.State.Trash, unpackShard(next.Trash))
	}
	return nil
}

func (b *builder) addStream(stream model.Stream) {
	for _, tag := range stream.Tags {
		for i := range tag.Revisions {
			b.share(&tag.Revisions[i].Source)
		}
	}
	b.snapshot.Streams = append(b.snapshot.Streams, stream)
}

func (b *builder) addReference(reference model.Reference) {
	if reference.User != nil {
		b.user = reference.User
		b.share(&b.user.Group, &b.user.Kind, &b.user.Namespace)
	}
	reference.User = b.user
	b.share(&reference.Field, &reference.Text)
	b.snapshot.References = append(b.snapshot.References, reference)
}

func (b *builder) share(texts ...*string) {
	for _, text := range texts {
		if shared, ok := b.strings[*text]; ok {
			*text = shared
		} else {
			b.strings[*text] = *text
		}
	}
}

func unpackShard(packed *trashShard) model.TrashShard {
	for i, same := range packed.SameTag {
		if same {
			packed.Entries[i].Before = packed.Entries[i-1].Before
		}
	}
	return model.TrashShard{Name: packed.Name, Entries: packed.Entries}
}
