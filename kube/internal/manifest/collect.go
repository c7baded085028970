package manifest

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/kube/internal/api"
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
	images       []model.Image
	imageReader  extract.Images
	streams      []model.Stream
	streamReader extract.Streams
	users        extract.Users
	// seen holds each object once: a must-gather has many twice.
	seen   map[model.ObjectID]seenObject
	counts map[string]int
	// wanted holds the built-in kinds that are read.
	wanted    []api.Resource
	damaged   []damagedKind
	hasCustom bool
	newest    time.Time
}

type seenObject struct {
	version uint64
	stream  int // its position among the streams, if it is one
}

func newDump() *dump {
	return &dump{seen: map[model.ObjectID]seenObject{}, counts: map[string]int{}, wanted: append(dumpKinds(), api.Images, api.Streams)}
}

func (d *dump) read(m Document) error {
	if !bytes.HasPrefix(bytes.TrimSpace(m.JSON), []byte("{")) {
		return nil
	}
	identity, err := d.tree.JSON(m.JSON, identitySchema)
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
		d.counts[api.GuessResource(id.GroupKind()).String()]++
	}
	d.seen[id] = seenObject{version: max(version, earlier.version), stream: earlier.stream}
	switch isImageAPI := kind.Group == api.ImageGroup; {
	case isImageAPI && kind.Name == api.Images.Kind && !repeated:
		return d.readImage(m)
	case isImageAPI && kind.Name == api.Streams.Kind && (!repeated || version > earlier.version):
		return d.readStream(m, earlier.stream)
	case isImageAPI, repeated && version != 0 && version == earlier.version:
		return nil
	}
	return d.readUser(m, kind)
}

// belongsInSnapshot picks the objects that Load would list with Scan.Helm.
func belongsInSnapshot(kind extract.Kind, m Document) bool {
	switch {
	case kind.Group == api.ImageGroup:
		return kind.Name == api.Images.Kind || kind.Name == api.Streams.Kind
	case kind.Plural == "configmaps", kind.Plural == "secrets":
		object, _ := new(wire.Tree).JSON(m.JSON, nil)
		return object.Get("metadata", "labels", "owner").Is("helm") || kind.Plural == "configmaps" && object.Get("data", "IMAGES").Exists()
	}
	return kind.Plural != "" || !extract.IsSystemGroup(kind.Group)
}

func (d *dump) decode(m Document, wanted wire.Schema) (wire.Value, error) {
	object, err := d.tree.JSON(m.JSON, wanted)
	d.noteTime(object.Get("metadata", "creationTimestamp").Time())
	return object, err
}

func (d *dump) noteTime(t time.Time) {
	if t.After(d.newest) {
		d.newest = t
	}
}

func (d *dump) readImage(m Document) error {
	object, err := d.decode(m, extract.ImageSchema)
	if err != nil {
		return err
	}
	image, err := d.imageReader.Read(object)
	d.images = append(d.images, image)
	return err
}

func (d *dump) readStream(m Document, position int) error {
	object, err := d.decode(m, extract.StreamSchema)
	if err != nil {
		return err
	}
	stream, err := d.streamReader.Read(object)
	for _, tag := range stream.Tags {
		for _, revision := range tag.Revisions {
			d.noteTime(revision.Created)
		}
	}
	if position == len(d.streams) {
		d.streams = append(d.streams, stream)
	}
	d.streams[position] = stream
	return err
}

func (d *dump) readUser(m Document, kind extract.Kind) error {
	object, err := d.decode(m, nil)
	if err != nil {
		return err
	}
	for condition := range object.Get("status", "conditions").Children() {
		d.noteTime(condition.Get("lastTransitionTime").Time())
		d.noteTime(condition.Get("lastHeartbeatTime").Time())
	}
	d.hasCustom = d.hasCustom || kind.Plural == ""
	err = d.users.Read(kind, object, extract.Origin{})
	if err != nil && kind.Plural == "secrets" { // a must-gather blanks their data
		d.users.Warnings = append(d.users.Warnings, err.Error())
		return nil
	}
	return err
}
