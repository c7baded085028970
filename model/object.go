package model

import "strings"

// The verdicts of the review of leftovers.
const (
	ObjectDelete FindingVerdict = "delete"
	ObjectKeep   FindingVerdict = "keep"
	ObjectGone   FindingVerdict = "gone"
)

// GroupKind identifies a kind, whatever its API version.
type GroupKind struct{ Group, Kind string }

// GroupKinds reads a list of "Kind.group", divided by spaces.
func GroupKinds(list string) []GroupKind {
	var kinds []GroupKind
	for name := range strings.FieldsSeq(list) {
		kind, group, _ := strings.Cut(name, ".")
		kinds = append(kinds, GroupKind{Group: group, Kind: kind})
	}
	return kinds
}

// GroupKind returns the object's kind.
func (o ObjectID) GroupKind() GroupKind { return GroupKind{Group: o.Group, Kind: o.Kind} }

// Object is what the review of leftovers knows of a manifest or a live object.
// It never holds a Secret's data.
type Object struct {
	ObjectID
	// GenerateName stands in for the Name of a manifest that has none.
	GenerateName string
	// Source is the file or the Helm revision of a manifest.
	Source               string
	UID, ResourceVersion string
	Labels, Annotations  map[string]string
	Finalizers           []string
	Owners               []Owner
	Links                []Link
	// Terminating is set once the cluster has been asked to delete the object.
	Terminating bool
	// Manifests are the objects that an old owner lists as its own.
	Manifests []Object
	// Defines and DefinesNamespaced describe the kind of a CRD.
	Defines           GroupKind
	DefinesNamespaced bool
}

// Owner is an owner reference.
type Owner struct {
	ObjectID
	UID        string
	Controller bool
}

// Link is a field that names another object.
type Link struct {
	To    ObjectID
	Field string
	// Local says that To is in the namespace of the object that has the field.
	Local bool
}

// HelmRevision is an old revision of a Helm release.
type HelmRevision struct {
	Release, Namespace string
	Revision           int
	Objects            []Object
	// Deployed has the objects of the revision that replaced it, if one did.
	Deployed []Object
}

// LiveObjects is what a cluster says about the two sides of an upgrade.
type LiveObjects struct {
	// Objects has those that were asked for, and whatever may use them, own
	// them or be owned by them.
	Objects map[ObjectID]Object
	// Absent has those that the cluster is known to lack.
	Absent map[ObjectID]bool
	// Unread says why an object, or something that may use it, could not be read.
	Unread map[ObjectID]string
	// Instances counts the objects of each leftover CRD.
	Instances map[ObjectID]int
}
