// Package objectname reads the name of a workload as oc takes it, and finds that workload in a review.
package objectname

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// shortKinds are oc's short names for the kinds of workload.
var shortKinds = map[string]string{
	"po": "pod", "rc": "replicationcontroller", "rs": "replicaset", "deploy": "deployment", "sts": "statefulset",
	"ds": "daemonset", "cj": "cronjob", "dc": "deploymentconfig", "bc": "buildconfig",
}

// Name is kind/name or kind.group/name.
type Name struct{ text, kind, group, name string }

// Parse reports false for text that cannot name an object.
func Parse(text string) (Name, bool) {
	resource, name, _ := strings.Cut(text, "/")
	kind, group, _ := strings.Cut(strings.ToLower(resource), ".")
	if kind == "" || name == "" || strings.ContainsAny(name, "/:@") {
		return Name{}, false
	}
	return Name{text: text, kind: cmp.Or(shortKinds[kind], kind), group: group, name: name}, true
}

// Workloads returns the workloads of that name that hold an image, in one
// namespace or, for "", in all. A stream of the same name wins, even an empty one.
func (n Name) Workloads(review *prune.Review, namespace string) []prune.Workload {
	if slices.ContainsFunc(review.Snapshot().Streams, func(s model.Stream) bool { return s.Name.String() == n.text }) {
		return nil
	}
	return review.FindWorkloads(func(id model.ObjectID) bool {
		return n.matches(id) && (namespace == "" || id.Namespace == namespace)
	})
}

func (n Name) matches(id model.ObjectID) bool {
	return id.Name == n.name && (n.group == "" || n.group == id.Group) &&
		(strings.EqualFold(id.Kind, n.kind) || strings.EqualFold(id.Kind+"s", n.kind))
}
