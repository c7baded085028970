package extract

import (
	"bytes"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

const maxKeyBytes = 64

// search reads what no table explains. Whatever it finds is only a mention.
func search(c cursor, v wire.Value) {
	c.strength = max(c.strength, model.Mentioned)
	if c.thorough && c.strength != model.Record {
		c.searchIncomplete(v)
	}
	switch {
	case c.known[v]:
		return
	case v.IsText() && isImageKey(v.Key()):
		likely(c, v)
	case v.IsText():
		found(c, v)
		searchChartValues(c, v)
	case v.IsObject():
		searchObject(c, v)
	default:
		joinParts(c, v)
		c.readChildren(v, search)
	}
}

func searchObject(c cursor, v wire.Value) {
	kind := v.Get("kind")
	if (kind.Is(string(model.FromStreamTag)) || kind.Is(string(model.FromStreamImage))) && !c.known[v.Get("name")] {
		objectReference(c, v)
	}
	joinParts(c, v)
	for child := range v.Children() {
		key := child.Key()
		// These two say what the object was, or who wrote it.
		if string(key) == "managedFields" || string(key) == corev1.LastAppliedConfigAnnotation {
			continue
		}
		if mayNameImage(key) {
			c.emitHits(child, string(key))
		}
		search(c, child)
	}
}

// searchChartValues reads the YAML that GitOps tools keep in one string, where
// a repository and its tag are on different lines.
func searchChartValues(c cursor, text wire.Value) {
	isValues := bytes.HasPrefix(text.Key(), []byte("values")) || bytes.HasSuffix(text.Key(), []byte("Values"))
	isPatch := c.thorough && (string(text.Key()) == "patch" || string(text.Key()) == "patchesStrategicMerge")
	if !isValues && !isPatch || c.inValues || !bytes.Contains(text.Bytes(), []byte(":")) {
		return
	}
	file, err := input.FromBytes("values", text.Bytes())
	if err != nil {
		return
	}
	document, err := file.Document(input.Options{AllowDuplicateKeys: true})
	if err != nil {
		if c.thorough {
			c.within(text).searchLines(file)
		}
		return
	}
	if values, err := new(wire.Tree).JSON(document.JSON(), nil); err == nil && (values.IsObject() || isPatch && values.IsArray()) {
		c.inValues = !isPatch
		search(c.within(text), values)
	}
}

// injectedImage reads an annotation by which a webhook is told what sidecar to add.
func injectedImage(c cursor, annotation wire.Value) {
	if isImageKey(annotation.Key()) {
		likely(c, annotation)
	}
}

// plainKey drops what differs between imageTag, image.tag and IMAGE_TAG. Of a
// long key it takes the end.
func plainKey(buffer, key []byte) []byte {
	for _, c := range key[max(0, len(key)-maxKeyBytes):] {
		if c != '_' && c != '-' && c != '.' {
			buffer = append(buffer, c|0x20)
		}
	}
	return buffer
}

var imageKeyEndings = strings.Fields("image images imagename imageref imagereference imageurl imagestream imagestreamtag istag pullspec")

func isImageKey(key []byte) bool {
	plain := plainKey(make([]byte, 0, maxKeyBytes), key)
	return slices.ContainsFunc(imageKeyEndings, func(ending string) bool { return bytes.HasSuffix(plain, []byte(ending)) })
}
