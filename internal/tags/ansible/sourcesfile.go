package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
	"github.com/prune-review/prune-review/model"
)

const sourcesKind = "TagSources"

// sourcesFile and the types below it are the file's shape. Each kind of source has a key of its own.
type sourcesFile struct {
	APIVersion  string       `json:"apiVersion"`
	Kind        string       `json:"kind"`
	AnsibleCore coreVersion  `json:"ansibleCore"`
	Roles       *rolesEntry  `json:"roles"`
	Vars        []varsEntry  `json:"vars"`
	Pushed      *pushedEntry `json:"pushed"`
}

type rolesEntry struct {
	Source
	Patches *Source `json:"patches"`
}

type varsEntry struct {
	Source
	Context     string  `json:"context"`
	ContextFrom *Source `json:"contextFrom"`
}

type pushedEntry struct {
	Source
	Image imageName `json:"image"`
}

// ReadSources reads a TagSources file. Its paths are relative to its own folder.
func ReadSources(name string) (Sources, error) {
	f, err := input.Read(name, input.MiB)
	if err != nil {
		return Sources{}, err
	}
	return parseSources(f, tree.Disk{Folder: filepath.Dir(name)})
}

func parseSources(f *input.File, base tree.Disk) (Sources, error) {
	doc, err := f.Document(input.Options{})
	if err != nil {
		return Sources{}, err
	}
	if root := doc.Node(); input.Text(root, "apiVersion") != model.APIVersion || input.Text(root, "kind") != sourcesKind {
		return Sources{}, doc.Errorf("expected `apiVersion: %s` and `kind: %s`", model.APIVersion, sourcesKind)
	}
	var file sourcesFile
	if err := doc.Decode(&file); err != nil {
		return Sources{}, err
	}
	return file.sources(base), nil
}

func (f sourcesFile) sources(base tree.Disk) Sources {
	named := func(s *Source, name string) *Source {
		if s != nil {
			s.Name, s.base = cmp.Or(s.Name, name), base
		}
		return s
	}
	sources := Sources{Roles: named(&f.Roles.Source, "roles")}
	sources.Roles.patches = named(f.Roles.Patches, "patches")
	for i, entry := range f.Vars {
		source := named(&entry.Source, fmt.Sprintf("vars[%d]", i))
		if source.context = named(entry.ContextFrom, source.Name+".context"); entry.Context != "" {
			source.context = &Source{Path: entry.Context, base: base}
		}
		sources.Vars = append(sources.Vars, source)
	}
	if f.Pushed != nil {
		sources.Pushed = named(&f.Pushed.Source, "pushed")
		sources.Pushed.image = string(f.Pushed.Image)
	}
	return sources
}

func (f sourcesFile) Check() error {
	if f.Roles == nil {
		return errors.New("`roles` is missing: say where the roles are, as in `roles: {path: ansible/roles}`")
	}
	return nil
}

// Check implements input.Checker.
func (s Source) Check() error {
	switch {
	case s.Path == "":
		return errors.New("`path` is missing; the top of a repository is `.`")
	case s.Git == "" && s.Ref != "":
		return errors.New("`ref` needs `git`")
	case s.Git == "" && s.Recorded != nil:
		return errors.New("`recorded` needs `git`: a plain path has only one version")
	}
	return nil
}

func (e varsEntry) Check() error {
	if e.Context != "" && e.ContextFrom != nil {
		return errors.New("give `context` or `contextFrom`, not both")
	}
	return e.Source.Check()
}

func (e pushedEntry) Check() error {
	if e.Image == "" {
		return e.Source.Check()
	}
	if e.Git != "" || e.Ref != "" || e.Path == "" {
		return errors.New("`image` needs `path`, and goes with neither `git` nor `ref`")
	}
	return nil
}

// Check implements input.Checker.
func (r Record) Check() error {
	if r.Image == "" || r.Label == "" {
		return errors.New("it needs both `image` and `label`")
	}
	return imageName(r.Image).Check()
}

type imageName string

func (n imageName) Check() error {
	_, err := model.ParseImageRef(string(n))
	return err
}

type coreVersion string

func (v coreVersion) Check() error {
	covers := func(minor string) bool { return strings.HasPrefix(string(v)+".", minor+".") }
	if !slices.ContainsFunc([]string{"2.17", "2.18", "2.19"}, covers) {
		return fmt.Errorf("%q is not supported: only the rules of ansible-core 2.17 to 2.19 are known, and another version may resolve other tags", v)
	}
	return nil
}
