package prune

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// concern reports whether the reader of a warning cares about a stream.
type concern func(model.StreamName) bool

// inScope reports whether the policy lets a run touch the stream.
func (r *Review) inScope(name model.StreamName) bool {
	return (r.policy.Namespace == "" || name.Namespace == r.policy.Namespace) && r.policy.Includes(name)
}

// WarningsAbout is Warnings without those that are surely about other streams
// than the entries'.
func (r *Review) WarningsAbout(entries []Entry) []string {
	streams := map[model.StreamName]bool{}
	for _, e := range entries {
		streams[r.identify(e).stream] = true
	}
	return r.warnings(func(name model.StreamName) bool { return streams[name] }, mayMeanOneOf(slices.Collect(maps.Keys(streams))))
}

// mayMeanOneOf returns whether an invalid reference may be meant for one of the
// streams. An image of no known stream may be meant by any.
func mayMeanOneOf(streams []model.StreamName) func(invalid string) bool {
	bareNames := map[string]bool{}
	for _, stream := range streams {
		bareNames[stream.Name] = true
	}
	return func(invalid string) bool {
		name, known := repositoryMeant(invalid)
		return !known || bareNames[name] || bareNames[""]
	}
}

// repositoryMeant returns the last part of the repository in an invalid reference,
// unless that is a placeholder or otherwise unreadable.
func repositoryMeant(invalid string) (name string, known bool) {
	name, _, _ = strings.Cut(strings.ToLower(invalid), "@")
	name, _, _ = strings.Cut(path.Base(name), ":")
	return name, name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") == "" && strings.Contains(invalid, "/")
}

// concernsEntry counts an untagged image for the stream that it was pushed to, if that is known.
func (r *Review) concernsEntry(cares concern, e Entry) bool {
	name := r.identify(e).stream
	return name == model.StreamName{} || cares(name)
}

// concernsPin is true of a pin whose stream does not exist, which may be a misspelling of any.
func (r *Review) concernsPin(cares concern, pin model.Pin) bool {
	target, err := pin.Target()
	return err != nil || r.byName[target.Stream] == nil || cares(target.Stream)
}
