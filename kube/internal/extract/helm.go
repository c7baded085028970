package extract

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// maxReleaseBytes is what a release of at most 1 MiB may unpack to.
const maxReleaseBytes = 64 << 20

// HelmRelease is one revision of a release.
type HelmRelease struct {
	Name, Namespace string
	Version         int
	Manifest        string
	Hooks           []struct{ Manifest string }
	Info            struct{ Status string }
}

// DecodeHelmRelease reads Helm's base64 of JSON, which is usually gzipped.
func DecodeHelmRelease(encoded []byte) (HelmRelease, error) {
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err == nil && bytes.HasPrefix(data, []byte{0x1f, 0x8b, 0x08}) {
		data, err = gunzip(data)
	}
	var release HelmRelease
	if err == nil {
		err = json.Unmarshal(data, &release)
	}
	if err != nil {
		return HelmRelease{}, fmt.Errorf("cannot decode the Helm release: %w", err)
	}
	return release, nil
}

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxReleaseBytes+1))
	if len(data) > maxReleaseBytes {
		return nil, fmt.Errorf("it unpacks to more than the limit of %d MiB", maxReleaseBytes>>20)
	}
	return data, err
}

func helmSecret(c cursor, secret wire.Value) {
	if !secret.Get("type").Is("helm.sh/release.v1") {
		return
	}
	field := secret.Get("data", "release")
	encoded, err := base64.StdEncoding.AppendDecode(nil, field.Bytes())
	if err != nil {
		c.err = fmt.Errorf("cannot decode the Helm release: %w", err)
		return
	}
	helmRelease(c, field, encoded)
}

func helmConfigMap(c cursor, configMap wire.Value) {
	if field := configMap.Get("data", "release"); field.Exists() && configMap.Get("metadata", "labels", "owner").Is("helm") {
		helmRelease(c, field, field.Bytes())
	}
}

// helmRelease leaves the values unread: they hold passwords, and what they
// say of images is in the manifest.
func helmRelease(c cursor, field wire.Value, encoded []byte) {
	if c.inRelease {
		return // a release inside a release could unpack without end
	}
	release, err := DecodeHelmRelease(encoded)
	if err != nil {
		c.err = err
		return
	}
	if release.Info.Status != "deployed" {
		c.user.Phase = model.Dormant
	}
	if release.Info.Status == "superseded" {
		c.user.State = model.StateRollback
	}
	c.readManifest(field, release.Manifest)
	for _, hook := range release.Hooks {
		c.readManifest(field, hook.Manifest)
	}
}

// readManifest searches what it cannot parse.
func (c cursor) readManifest(field wire.Value, manifest string) {
	if c.within(field).readDocuments(manifest) != nil {
		c.emitHits(field, manifest)
	}
}

func (c cursor) readDocuments(manifest string) error {
	file, err := input.FromBytes("manifest", []byte(manifest))
	if err != nil {
		return err
	}
	for document, err := range file.Manifests() {
		if err != nil {
			return err
		}
		object, err := new(wire.Tree).JSON(document.JSON(), nil)
		if err != nil {
			return err
		}
		inner := c
		inner.prefix += fmt.Sprintf("%.64s/%.253s > ", object.Get("kind"), object.Get("metadata", "name"))
		inner.inRelease = true
		embeddedObject(inner, object)
	}
	return nil
}
