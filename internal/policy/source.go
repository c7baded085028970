package policy

import (
	"errors"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// Cluster is the name of the policy that the cluster's ImagePruner has.
const Cluster = "cluster"

// ErrNoPruner is the cause when the policy Cluster cannot be read.
var ErrNoPruner = errors.New(`the ImagePruner "cluster" does not exist, or could not be read`)

// IsFile reports whether a policy's name is a path.
func IsFile(name string) bool { return name != "" && name != Cluster }

func sameSource(a, b string) bool {
	if IsFile(a) && IsFile(b) {
		return folders.SameFile(a, b)
	}
	return a == b
}

// source is a policy file, the ImagePruner, or with no name neither.
type source struct {
	name string
	// opened is what the file held at the start.
	opened File
	// ofPlan is set for the source that a saved plan was made from.
	ofPlan      bool
	anyRegistry bool
}

func openSource(name string, ofPlan, anyRegistry bool) (s source, err error) {
	s = source{name: name, ofPlan: ofPlan, anyRegistry: anyRegistry}
	if IsFile(name) {
		s.opened, err = ReadFor(name, anyRegistry)
	}
	return s, err
}

// read returns what the source says now. A file that has vanished is an error.
func (s source) read(pruner *model.ScheduledPruner) (File, error) {
	switch {
	case s.name == Cluster && pruner == nil:
		return File{}, ErrNoPruner
	case s.name == Cluster:
		return File{
			KeepTagRevisions: new(pruner.KeepTagRevisions), KeepYoungerThan: new(pruner.KeepYoungerThan),
			RevisionsSource: fromPruner, AgeSource: fromPruner,
		}, nil
	case s.name == "" || input.NotAFile(s.name): // a pipe can be read only once
		return s.opened, nil
	}
	return ReadFor(s.name, s.anyRegistry)
}
