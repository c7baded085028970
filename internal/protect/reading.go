package protect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const (
	streamsResource = "imagestreams.image.openshift.io"
	prunersResource = "imagepruners.imageregistry.operator.openshift.io"
)

// Reading is what a run has read to make one snapshot.
type Reading struct {
	Snapshot *model.Snapshot
	// WorkloadsOnly, Helm and TeamPins say how the cluster was read.
	WorkloadsOnly, Helm, TeamPins bool
	// Servers holds the server of each other context, by the name in model.User's Source.
	Servers map[string]string
	// Files holds the inputs behind each file of users, by the same name.
	Files map[string][]Input
	// Policy is what the policy was made from, or empty for the defaults.
	Policy []Input
	// Pins holds the file of each of the policy's pins, by its Ref.
	Pins map[string][]Input
	// Given is every file and setting that was read, whether or not it names anything.
	Given []Input
}

func (r Reading) kindInput(kind model.KindStatus) Input {
	return Input{Type: Kind, Name: kind.Resource, Server: r.Servers[kind.Source]}
}

// readWhole reports whether the run knows all that a source says now.
func (r Reading) readWhole(s source) bool {
	return !slices.ContainsFunc(s, func(input Input) bool { return !r.read(input) })
}

func (r Reading) read(input Input) bool {
	switch input.Type {
	case Kind:
		// A scan of workloads lists only the ConfigMaps that are Helm's.
		partly := r.WorkloadsOnly && input.Name == "configmaps"
		return !partly && slices.ContainsFunc(r.Snapshot.Kinds, func(kind model.KindStatus) bool {
			return kind.State == model.KindRead && r.kindInput(kind) == input
		})
	case File, Flags:
		return slices.Contains(r.Given, input)
	case Defaults:
		return true
	case TeamPins:
		return r.TeamPins
	case Helm:
		return r.Helm
	default:
		return false
	}
}

// mayStillExist reports whether an input that was not read may be there all the
// same: a kind that was skipped or failed, or what another user gave.
func (r Reading) mayStillExist(input Input) bool {
	if input.Type != Kind {
		return input.User != "" && input.User != r.Snapshot.Cluster.User
	}
	_, group, _ := strings.Cut(input.Name, ".")
	return !r.read(input) && (r.WorkloadsOnly || slices.ContainsFunc(r.Snapshot.Kinds, func(kind model.KindStatus) bool {
		unread := kind.State == model.KindFailed || kind.State == model.KindSkipped
		return unread && r.Servers[kind.Source] == input.Server && (kind.Resource == input.Name || kind.Resource == "*."+group)
	}))
}

// sourcesOf returns where a need came from. A pin may be in two files.
func (r Reading) sourcesOf(need prune.UnseenNeed) (sources []source) {
	switch {
	case need.User != nil && need.Indirect:
		return []source{r.userSource(need.User).with(r.mirrorKinds()...)}
	case need.User != nil:
		return []source{r.userSource(need.User)}
	case need.Pin != nil:
		for _, file := range r.Pins[need.Pin.Ref] {
			sources = append(sources, source{file})
		}
		if len(sources) == 0 { // its file has just lost it, or a flag's edit made it
			return []source{r.policySource()}
		}
		return sources
	case need.Rule == model.RulePinned:
		return []source{{{Type: TeamPins}}}
	case need.Rule == model.RulePointedAt:
		return []source{{{Type: Kind, Name: streamsResource}}}
	}
	return []source{r.policySource()}
}

// policySource includes the ImagePruner, whose settings say what needs a hold.
func (r Reading) policySource() source {
	s := source(r.Policy)
	if len(s) == 0 {
		s = source{{Type: Defaults}}
	}
	if r.Snapshot.Pruner != nil {
		s = s.with(Input{Type: Kind, Name: prunersResource})
	}
	return s
}

func (r Reading) userSource(user *model.User) source {
	if files := r.Files[user.Source]; len(files) > 0 {
		return files
	}
	kinds := r.kindsWhere(func(kind model.KindStatus) bool { return kind.Source == user.Source && lists(kind, user.ObjectID) })
	switch {
	case len(kinds) == 0 && user.Source == "" && user.Group == "image.openshift.io":
		return source{{Type: Kind, Name: streamsResource}}
	case len(kinds) == 0:
		return source{{Type: Pipe, Name: cmp.Or(user.Source, user.String())}}
	case kinds[0].Name != "configmaps":
		return kinds
	case r.Helm:
		kinds = kinds.with(Input{Type: Helm})
	}
	// An image puller says which ConfigMaps are read.
	return kinds.with(r.kindsWhere(func(kind model.KindStatus) bool { return kind.Kind == "KubernetesImagePuller" })...)
}

// mirrorKinds returns the kinds of the mirror sets, which may redirect any reference.
func (r Reading) mirrorKinds() source {
	return r.kindsWhere(func(kind model.KindStatus) bool {
		return slices.ContainsFunc(r.Snapshot.Mirrors, func(m model.Mirror) bool { return lists(kind, m.Set) })
	})
}

func (r Reading) kindsWhere(wanted func(model.KindStatus) bool) (inputs source) {
	for _, kind := range r.Snapshot.Kinds {
		if kind.Kind != "" && wanted(kind) {
			inputs = append(inputs, r.kindInput(kind))
		}
	}
	return inputs
}

func lists(kind model.KindStatus, object model.ObjectID) bool {
	_, group, _ := strings.Cut(kind.Resource, ".")
	return kind.Kind == object.Kind && group == object.Group
}
