package kube

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

var identitySchema = wire.Schema{
	wire.String(0, "apiVersion"), wire.String(0, "kind"),
	wire.Message(0, "metadata", wire.String(0, "name"), wire.String(0, "namespace"), wire.String(0, "resourceVersion")),
}

// dump gathers the objects of files that were saved from a cluster.
type dump struct {
	tree         wire.Tree
	images       imageSet
	streams      []model.Stream
	streamReader extract.Streams
	users        extract.Users
	// seen holds each object once: a must-gather has many twice.
	seen   map[model.ObjectID]sighting
	counts map[string]int
	// wanted holds the built-in kinds that are read.
	wanted    []apiResource
	damaged   []damagedKind
	hasCustom bool
	newest    time.Time
}

type sighting struct {
	version uint64
	stream  int // its position among the streams, if it is one
}

func newDump() *dump {
	return &dump{seen: map[model.ObjectID]sighting{}, counts: map[string]int{}, wanted: append(dumpKinds(), imagesResource, streamsResource)}
}

func (d *dump) read(m manifest) error {
	if !bytes.HasPrefix(bytes.TrimSpace(m.json), []byte("{")) {
		return nil
	}
	identity, err := d.tree.JSON(m.json, identitySchema)
	if err != nil {
		return err
	}
	kind, metadata := m.kind(identity), identity.Get("metadata")
	switch belongs := belongsInSnapshot(kind, m); {
	case !belongs && metadata.Exists() && d.isMisspelt(kind.Name):
		return fmt.Errorf("no API server writes the kind %q, so this object cannot be read: correct it", kind.Name)
	case (metadata.Exists() || identity.Get("apiVersion").Exists()) && d.mayBeDamaged(kind):
		return d.readDamaged(m, kind)
	case !belongs:
		return nil
	}
	id := model.ObjectID{Group: kind.Group, Kind: kind.Name, Namespace: metadata.Get("namespace").String(), Name: metadata.Get("name").String()}
	version, _ := strconv.ParseUint(metadata.Get("resourceVersion").String(), 10, 64)
	earlier, repeated := d.seen[id]
	if !repeated {
		earlier.stream = len(d.streams)
		d.counts[guessResource(id.GroupKind()).String()]++
	}
	d.seen[id] = sighting{version: max(version, earlier.version), stream: earlier.stream}
	switch isImageAPI := kind.Group == imageGroup; {
	case isImageAPI && kind.Name == imagesResource.kind && !repeated:
		return d.readImage(m)
	case isImageAPI && kind.Name == streamsResource.kind && (!repeated || version > earlier.version):
		return d.readStream(m, earlier.stream)
	case isImageAPI, repeated && version != 0 && version == earlier.version:
		return nil
	}
	return d.readUser(m, kind)
}

// belongsInSnapshot picks the objects that Load would list with Scan.Helm.
func belongsInSnapshot(kind extract.Kind, m manifest) bool {
	switch {
	case kind.Group == imageGroup:
		return kind.Name == imagesResource.kind || kind.Name == streamsResource.kind
	case kind.Plural == "configmaps", kind.Plural == "secrets":
		object, _ := new(wire.Tree).JSON(m.json, nil)
		return object.Get("metadata", "labels", "owner").Is("helm") || kind.Plural == "configmaps" && object.Get("data", "IMAGES").Exists()
	}
	return kind.Plural != "" || !isSystemGroup(kind.Group)
}

func (d *dump) decode(m manifest, wanted wire.Schema) (wire.Value, error) {
	object, err := d.tree.JSON(m.json, wanted)
	d.notice(object.Get("metadata", "creationTimestamp").Time())
	return object, err
}

func (d *dump) notice(t time.Time) {
	if t.After(d.newest) {
		d.newest = t
	}
}

func (d *dump) readImage(m manifest) error {
	object, err := d.decode(m, extract.ImageSchema)
	if err != nil {
		return err
	}
	return d.images.add(object)
}

func (d *dump) readStream(m manifest, position int) error {
	object, err := d.decode(m, extract.StreamSchema)
	if err != nil {
		return err
	}
	stream, err := d.streamReader.Read(object)
	for _, tag := range stream.Tags {
		for _, revision := range tag.Revisions {
			d.notice(revision.Created)
		}
	}
	if position == len(d.streams) {
		d.streams = append(d.streams, stream)
	}
	d.streams[position] = stream
	return err
}

func (d *dump) readUser(m manifest, kind extract.Kind) error {
	object, err := d.decode(m, nil)
	if err != nil {
		return err
	}
	for condition := range object.Get("status", "conditions").Children() {
		d.notice(condition.Get("lastTransitionTime").Time())
		d.notice(condition.Get("lastHeartbeatTime").Time())
	}
	d.hasCustom = d.hasCustom || kind.Plural == ""
	err = d.users.Read(kind, object, extract.Origin{})
	if err != nil && kind.Plural == "secrets" { // a must-gather blanks their data
		d.users.Warnings = append(d.users.Warnings, err.Error())
		return nil
	}
	return err
}
