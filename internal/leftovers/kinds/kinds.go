// Package kinds is the one table of what the review of leftovers knows of each
// kind: its names and scope, when it is deleted, what is lost with it, and what
// may use it.
package kinds

import (
	"strings"

	"github.com/prune-review/prune-review/model"
)

// Kind is a row of the table. Its lists are of "Kind.group", divided by spaces.
type Kind struct {
	names string
	// aliases are other groups that serve, or once served, the same objects.
	aliases string
	// users are the kinds whose live objects may refer to it.
	users string

	Stage         Stage
	ClusterScoped bool
	// Data is what is lost with an object, beyond what its manifest recreates.
	Data string
	// UsedAnywhere is set if its users may be in other namespaces.
	UsedAnywhere bool
	// StreamTag is set for a view of one tag, which is named "stream:tag" and has the stream's UID.
	StreamTag bool
	// Unlisted kinds are left out of searches: they are records or views, and very many.
	Unlisted bool
}

// Stage orders deletions. Users go before what they use, so that a user that
// fails to go can still keep it.
type Stage int

const (
	// A webhook whose Service is gone can block every later request.
	admission Stage = iota - 1
	// Custom resources go while the controller that clears their finalizers runs.
	Custom
	routing
	services
	controllers
	pods
	settings
	bindings
	roles
	accounts
	claims
	storage
	storageClasses
	definitions
	namespaces
)

var byName, byAlias = index()

func index() (map[model.GroupKind]Kind, map[model.GroupKind]model.GroupKind) {
	rows, aliases := map[model.GroupKind]Kind{}, map[model.GroupKind]model.GroupKind{}
	for _, row := range table {
		for _, name := range model.GroupKinds(row.names) {
			rows[name] = row
			for _, alias := range model.GroupKinds(row.aliases) {
				aliases[alias] = name
			}
		}
	}
	return rows, aliases
}

// Of returns an object's row.
func Of(id model.ObjectID) Kind { return byName[id.GroupKind()] }

// Current gives one name to a kind that is, or was, served in two groups.
func Current(kind model.GroupKind) model.GroupKind {
	if current, moved := byAlias[kind]; moved {
		return current
	}
	return kind
}

// Scopes says whether each kind of the table is namespaced.
func Scopes() map[model.GroupKind]bool {
	scopes := map[model.GroupKind]bool{}
	for name, row := range byName {
		scopes[name] = !row.ClusterScoped
	}
	return scopes
}

// Users returns the kinds whose live objects may refer to an object of this one.
func (k Kind) Users() []model.GroupKind { return model.GroupKinds(k.users) }

// Needed returns the kinds that hold data or have users. Any object can own one
// of them, which the garbage collector would then delete with it.
func Needed() []model.GroupKind {
	var needed []model.GroupKind
	for _, row := range table {
		if (row.Data != "" || row.users != "") && !row.Unlisted {
			needed = append(needed, model.GroupKinds(row.names)...)
		}
	}
	return needed
}

// LikelyOwned returns those of Needed without which an object cannot be judged.
func LikelyOwned(owner model.Object) []model.GroupKind {
	var list string
	switch group := owner.Group; {
	case group == "" && asksForCertificate(owner):
		list = "Secret"
	case group == "apps" || group == "batch":
		list = volumes
	case strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") && group != "route.openshift.io":
		list = volumes + definition + "ConfigMap Secret ServiceAccount Service Namespace Role" + rbac + "ClusterRole" + rbac
	}
	return model.GroupKinds(list)
}

// asksForCertificate recognises a Service for which OpenShift makes a Secret, with the Service as its owner.
func asksForCertificate(service model.Object) bool {
	return service.Annotations["service.beta.openshift.io/serving-cert-secret-name"] != "" ||
		service.Annotations["service.alpha.openshift.io/serving-cert-secret-name"] != ""
}
