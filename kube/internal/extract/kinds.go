package extract

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// Kind says how to read the objects of one kind.
type Kind struct {
	Group, Name string
	// Plural is set for the kinds that are built into Kubernetes or OpenShift.
	Plural string
	// Stock marks those that oc adm prune images reads.
	Stock bool
	// Schema lets the kind be read as protobuf. With none, all its JSON is decoded.
	Schema wire.Schema

	read     reader
	phase    func(wire.Value) model.Phase
	isRecord func(wire.Value) bool
	gather   func(wire.Value, *parameters)
	// searched kinds may name images in strings that read does not know.
	searched bool
}

// Builtin returns the built-in kinds that bear on pruning, but for streams and images.
func Builtin() []Kind { return slices.Clone(builtinKinds) }

// Lookup returns the kind of that name. One that no table has is searched.
func Lookup(group, name string) Kind {
	for _, kind := range builtinKinds {
		if kind.Group == group && kind.Name == name {
			return kind
		}
	}
	kind := Kind{Group: group, Name: name, searched: true}
	for _, custom := range customKinds {
		if custom.group == group && slices.Contains(strings.Fields(custom.names), name) {
			kind.read, kind.isRecord, kind.gather = custom.read, custom.isRecord, custom.gather
			kind.searched = !custom.complete
		}
	}
	switch {
	case OnlyRecords(group, name):
		kind.isRecord = func(wire.Value) bool { return true }
	case group == "constraints.gatekeeper.sh":
		kind.read = at("status", record(search)) // the violations
	}
	return kind
}

// kindOf returns the kind that a manifest says it is.
func kindOf(object wire.Value) Kind {
	return LookupVersioned(object.Get("apiVersion").String(), object.Get("kind").String())
}

// LookupVersioned is Lookup by apiVersion. Old manifests, and templates above
// all, name built-in kinds by groups that they have left. It is more lenient than
// kinds.Current, which identifies objects: here a wrong match only keeps more.
func LookupVersioned(apiVersion, name string) Kind {
	group, _, grouped := strings.Cut(apiVersion, "/")
	if grouped && group != "extensions" {
		return Lookup(group, name)
	}
	if i := slices.IndexFunc(builtinKinds, func(k Kind) bool { return k.Name == name }); i >= 0 {
		return builtinKinds[i]
	}
	if name == "ImageStream" || name == "Image" {
		return Lookup("image.openshift.io", name)
	}
	return Lookup("", name)
}
