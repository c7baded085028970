package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// shortKinds are oc's short names for the kinds of workload.
var shortKinds = map[string]string{
	"po": "pod", "rc": "replicationcontroller", "rs": "replicaset", "deploy": "deployment", "sts": "statefulset",
	"ds": "daemonset", "cj": "cronjob", "dc": "deploymentconfig", "bc": "buildconfig",
}

// objectName is kind/name or kind.group/name, as oc takes it.
type objectName struct{ kind, group, name string }

func parseObjectName(ref string) (o objectName, ok bool) {
	resource, name, _ := strings.Cut(ref, "/")
	kind, group, _ := strings.Cut(strings.ToLower(resource), ".")
	return objectName{cmp.Or(shortKinds[kind], kind), group, name}, kind != "" && name != "" && !strings.ContainsAny(name, "/:@")
}

func (o objectName) matches(id model.ObjectID) bool {
	return id.Name == o.name && (o.group == "" || o.group == id.Group) &&
		(strings.EqualFold(id.Kind, o.kind) || strings.EqualFold(id.Kind+"s", o.kind))
}

// explainWorkload reports whether ref names a workload that holds something. A
// stream of that name wins, even an empty one.
func (a *app) explainWorkload(review *prune.Review, ref, namespace string) (found bool, err error) {
	object, ok := parseObjectName(ref)
	if !ok || slices.ContainsFunc(review.Snapshot().Streams, func(s model.Stream) bool { return s.Name.String() == ref }) {
		return false, nil
	}
	workloads := review.FindWorkloads(func(id model.ObjectID) bool {
		return object.matches(id) && (namespace == "" || id.Namespace == namespace)
	})
	if len(workloads) == 0 {
		return false, nil
	}
	var entries []prune.Entry
	for _, workload := range workloads {
		for _, held := range workload.Holds {
			entries = append(entries, held.Entry)
		}
	}
	a.warn(review.WarningsAbout(entries)...)
	return true, report.WriteWorkloads(a.out, review, workloads, a.invocation.Adapt)
}
