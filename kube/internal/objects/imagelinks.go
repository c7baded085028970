package objects

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

const triggersNote = "image.openshift.io/triggers"

var streamKind = model.GroupKind{Group: api.ImageGroup, Kind: "ImageStream"}

// addStream links to a tag or, with no tag, to the whole stream. An empty namespace is the object's own.
func (f *linkFinder) addStream(namespace, stream, tag string) {
	to := objectID(streamKind, namespace, stream)
	if tag != "" {
		to.Kind, to.Name = "ImageStreamTag", stream+":"+tag
	}
	f.links = append(f.links, model.Link{To: to, Local: namespace == "", Field: f.field()})
}

// addPullSpecs links to each stream that a string names, on any host.
func (f *linkFinder) addPullSpecs(text string) {
	for ref := range model.FindImageRefs(text) {
		if stream, ok := ref.Stream(); ok {
			f.addStream(stream.Namespace, stream.Name, pulledTag(ref))
		}
	}
}

// addImages links a field that names a stream without a host: a short image name, or {kind, namespace, name}.
func (f *linkFinder) addImages(holder fields, key string) {
	byKind := key == "name" && strings.HasPrefix(holder.text("kind"), "ImageStream")
	if key != "image" && !byKind {
		return
	}
	name, _, pinned := strings.Cut(holder.text(key), "@")
	stream, tag, _ := strings.Cut(name, ":")
	tag = cmp.Or(tag, "latest")
	if pinned || holder.text("kind") == "ImageStream" {
		tag = ""
	}
	if stream != "" && !strings.Contains(name, "/") {
		f.addStream(holder.text("namespace"), stream, tag)
	}
}

func pulledTag(ref model.ImageRef) string {
	if !ref.Digest.IsZero() {
		return ""
	}
	return cmp.Or(ref.Tag, "latest")
}

// addTriggers links to the tags of an image trigger annotation.
func (f *linkFinder) addTriggers(annotation string) {
	var triggers []struct{ From fields }
	if annotation == "" || json.Unmarshal([]byte(annotation), &triggers) != nil {
		return // OpenShift ignores an annotation that does not parse
	}
	f.path = []string{"metadata", "annotations", "[" + triggersNote + "]"}
	for _, trigger := range triggers {
		f.addImages(trigger.From, "name")
	}
}

// addOwnTags links a stream to the tags that its spec declares.
func (f *linkFinder) addOwnTags(stream fields) {
	f.path = []string{"spec", "tags"}
	for _, tag := range listOf[map[string]any](stream.at("spec"), "tags") {
		f.addStream("", stream.at("metadata").text("name"), fields(tag).text("name"))
	}
}
