package extract

import (
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

func tektonBundle(c cursor, ref wire.Value) {
	pullSpec(c, ref.Get("bundle"))
	if !ref.Get("resolver").Is("bundles") {
		return
	}
	for parameter := range ref.Get("params").Children() {
		if parameter.Get("name").Is("bundle") {
			pullSpec(c, parameter.Get("value"))
		}
	}
}

// diskStream reads CDI's imageStream. With no tag it takes whichever comes first.
func diskStream(c cursor, v wire.Value) {
	switch name := v.String(); {
	case strings.Contains(name, "/"):
		pullSpec(c, v)
	case strings.Contains(name, ":"):
		named(model.StreamTag)(c, v)
	default:
		named(model.EveryTag)(c, v)
	}
}

// workbenchImage reads the tag that OpenShift AI starts a notebook from. Where
// no namespace is given it is the controller's, which has two usual names.
func workbenchImage(c cursor, notebook wire.Value) {
	annotations := notebook.Get("metadata", "annotations")
	selection := annotations.Get("notebooks.opendatahub.io/last-image-selection")
	tag, ok := filled(selection)
	if !ok {
		return
	}
	if namespace, ok := filled(annotations.Get("opendatahub.io/workbench-image-namespace")); ok {
		c.namespace = namespace
		named(model.StreamTag)(c, selection)
		return
	}
	for _, namespace := range []string{"redhat-ods-applications", "opendatahub"} {
		c.emitGuess(selection, namespace+"/"+tag)
	}
}

// pullerList reads name=ref;name=ref.
func pullerList(c cursor, v wire.Value) {
	c.markKnown(v)
	for entry := range strings.SplitSeq(v.String(), ";") {
		if _, ref, _ := strings.Cut(entry, "="); strings.Count(entry, "=") == 1 && strings.TrimSpace(ref) != "" {
			c.emitWhole(v, strings.TrimSpace(ref), model.PullSpec)
		} else {
			c.emitHits(v, entry) // the puller ignores it, but someone meant it
		}
	}
}

func pullerConfigMap(c cursor, v wire.Value) {
	if name, ok := filled(v); ok {
		c.PullerConfigMaps = append(c.PullerConfigMaps, name)
	}
}

// tagSource passes over an alias, which names only a tag of its own stream.
func tagSource(c cursor, from wire.Value) {
	if strings.ContainsAny(from.Get("name").String(), ":@/") {
		objectReference(c, from)
	}
}
