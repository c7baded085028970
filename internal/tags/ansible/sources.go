package ansible

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
)

// Sources says where a deployment's inputs are.
type Sources struct {
	Roles *Source
	// Vars rank above the roles' defaults, the last highest.
	Vars   []*Source
	Pushed *Source
}

// Source is a file or a folder: on disk, in a git repository or in an image.
type Source struct {
	// Name stands for the source in --ref and in the report.
	Name     string  `json:"name"`
	Path     string  `json:"path"`
	Git      string  `json:"git"`
	Ref      string  `json:"ref"`
	Recorded *Record `json:"recorded"`

	base       tree.Disk
	overridden bool      // by --ref
	image      string    // that holds the pushed list
	patches    *Source   // of the roles
	context    []*Source // of a template of variables, the last highest
	label      string    // the Name, if the user gave one
}

// Record is the label in which a built image records a source's commit or digest.
type Record struct {
	Image string `json:"image"`
	Label string `json:"label"`
}

func (s *Source) repositoryName() string { return tree.RepositoryName(s.base, s.Git) }

func (s Sources) inGit() (all []*Source) {
	for _, source := range slices.Concat([]*Source{s.Roles, s.Pushed}, s.Vars) {
		if source != nil {
			all = append(append(all, source, source.patches), source.context...)
		}
	}
	return slices.DeleteFunc(all, func(source *Source) bool { return source == nil || source.Git == "" })
}

// SetRef takes NAME=REF, and changes the ref of the source of that name, or of every source in the repository of that name.
func (s Sources) SetRef(setting string) error {
	name, ref, _ := strings.Cut(setting, "=")
	if name == "" || ref == "" {
		return fault.BadRef.Errorf("the ref %q: expected NAME=REF", tree.Redact(setting))
	}
	var names []string
	found := false
	for _, source := range s.inGit() {
		names = append(names, source.Name, source.repositoryName())
		if name == source.Name || name == source.repositoryName() || name == source.Git {
			source.Ref, source.overridden, found = ref, true, true
		}
	}
	if !found {
		slices.Sort(names)
		return fault.BadRef.Errorf("the ref: no source in git is named %q; the names are %q", tree.Redact(name), slices.Compact(names))
	}
	return nil
}
