package extract

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// joinParts finds a reference that is spread over sibling keys, as charts and
// operators write it: repository and tag, newName and digest, fooImage and fooVersion.
func joinParts(c cursor, object wire.Value) {
	var siblings map[string]wire.Value
	for version := range object.Children() {
		stem, sure, ok := versionKey(version)
		if !ok {
			continue
		}
		if siblings == nil {
			siblings = byPlainKey(object)
		}
		for _, key := range repositoryKeys(stem, sure) {
			if repository := siblings[key]; repository.IsText() {
				c.emitJoined(repository, version, registryOf(siblings, stem), sure)
			}
		}
	}
}

// versionKey returns what comes before "tag" and its kin in a key. A version
// is not sure to be the image's.
func versionKey(v wire.Value) (stem string, sure, ok bool) {
	key := plainKey(make([]byte, 0, 64), v.Key())
	if string(key) == "apiversion" || string(key) == "resourceversion" {
		return "", false, false
	}
	for _, ending := range []string{"tag", "digest", "sha", "sha256", "version"} {
		if stem, ok := bytes.CutSuffix(key, []byte(ending)); ok && len(v.Bytes()) > 0 {
			return string(stem), ending != "version", true
		}
	}
	return "", false, false
}

func byPlainKey(object wire.Value) map[string]wire.Value {
	members := make(map[string]wire.Value, object.Len())
	for child := range object.Children() {
		members[string(plainKey(nil, child.Key()))] = child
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
	return cmp.Or(siblings[stem+"registry"].String(), siblings["registry"].String())
}

func (c cursor) emitJoined(repository, version wire.Value, registry string, sure bool) {
	suffix := version.String()
	if _, err := model.ParseDigest("sha256:" + suffix); err == nil {
		suffix = "sha256:" + suffix
	}
	separator := ":"
	if _, err := model.ParseDigest(suffix); err == nil {
		separator = "@"
	}
	for _, registry := range []string{"", strings.TrimSuffix(registry, "/") + "/"} {
		for _, text := range c.expand(registry + repository.String() + separator + suffix) {
			if _, err := model.ParseImageRef(text); err == nil {
				c.emit(repository, text, model.Found)
				// On its own the repository would be read as its tag latest.
				if sure && !strings.Contains(repository.String()[strings.LastIndexByte(repository.String(), '/')+1:], ":") {
					c.claim(repository)
				}
			}
		}
	}
}
