package extract

import (
	"bytes"
	"path"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// joinParts finds a reference that is spread over sibling keys, as charts and
// operators write it: repository and tag, newName and digest, fooImage and fooVersion.
// The keys may also be the names in a list of {name, value}.
func joinParts(c cursor, object wire.Value) {
	var siblings map[string]wire.Value
	for child := range object.Children() {
		key, version := setting(object, child)
		stem, sure, ok := versionKey(key, version)
		if !ok {
			continue
		}
		if siblings == nil {
			siblings = byPlainKey(object)
		}
		for _, key := range repositoryKeys(stem, sure) {
			if repository := siblings[key]; isPart(repository) {
				c.emitJoined(repository, version, registryOf(siblings, stem), sure)
			}
		}
	}
}

func setting(parent, child wire.Value) (key []byte, value wire.Value) {
	if parent.IsArray() {
		return child.Get("name").Bytes(), child.Get("value")
	}
	return child.Key(), child
}

// versionKey returns what comes before "tag" and its kin in a key. A version
// is not sure to be the image's.
func versionKey(written []byte, v wire.Value) (stem string, sure, ok bool) {
	key := plainKey(make([]byte, 0, maxKeyBytes), written)
	if string(key) == "apiversion" || string(key) == "resourceversion" {
		return "", false, false
	}
	for _, ending := range []string{"tag", "digest", "sha", "sha256", "version"} {
		if stem, ok := bytes.CutSuffix(key, []byte(ending)); ok && isPart(v) {
			return string(stem), ending != "version", true
		}
	}
	return "", false, false
}

func byPlainKey(object wire.Value) map[string]wire.Value {
	members := make(map[string]wire.Value, object.Len())
	for child := range object.Children() {
		key, value := setting(object, child)
		members[string(plainKey(nil, key))] = value
	}
	return members
}

func repositoryKeys(stem string, sure bool) []string {
	owner := strings.TrimSuffix(stem, "image")
	keys := []string{owner + "image", owner + "imagename", owner + "repository", owner + "repo", owner + "imagerepository", owner + "imagerepo"}
	if sure {
		keys = append(keys, owner+"name")
	}
	switch {
	case stem == "new": // a kustomization's newTag goes with name, unless there is a newName
		keys = append(keys, "name")
	case stem == "" && sure:
		keys = append(keys, "newname", "imagestream", "stream")
	}
	return keys
}

func registryOf(siblings map[string]wire.Value, stem string) string {
	for _, key := range []string{stem + "registry", "registry"} {
		if isPart(siblings[key]) {
			return siblings[key].String()
		}
	}
	return ""
}

// isPart takes numbers too, as YAML reads the tag 1.10 as one.
func isPart(v wire.Value) bool { return len(v.Bytes()) > 0 && len(v.Bytes()) <= maxNameBytes }

func (c cursor) emitJoined(repository, version wire.Value, registry string, sure bool) {
	suffix := version.String()
	if _, err := model.ParseDigest("sha256:" + suffix); err == nil {
		suffix = "sha256:" + suffix
	}
	separator := ":"
	if _, err := model.ParseDigest(suffix); err == nil {
		separator = "@"
	}
	name := repository.String()
	if c.thorough && sure && c.strength != model.Record {
		c.emitOpenTags(repository, name+separator+suffix, true)
	}
	texts := c.expand(name + separator + suffix)
	if registry != "" {
		texts = append(texts, c.expand(strings.TrimSuffix(registry, "/")+"/"+name+separator+suffix)...)
	}
	for _, text := range texts {
		if _, err := model.ParseImageRef(text); err != nil {
			continue
		}
		c.emit(repository, text, model.Found)
		// On its own, a repository with no tag would be read as its tag latest.
		if sure && !strings.Contains(path.Base(name), ":") {
			c.markKnown(repository)
		}
	}
}
