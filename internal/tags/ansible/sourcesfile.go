package ansible

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
	"github.com/prune-review/prune-review/model"
)

const sourcesKind = "TagSources"

// sourcesFile and the types below it are the file's shape. Each kind of source has a key of its own.
type sourcesFile struct {
	APIVersion  string       `yaml:"apiVersion"`
	Kind        string       `yaml:"kind"`
	AnsibleCore coreVersion  `yaml:"ansibleCore"`
	Roles       *rolesEntry  `yaml:"roles"`
	Vars        []varsEntry  `yaml:"vars"`
	Pushed      *pushedEntry `yaml:"pushed"`
}

type rolesEntry struct {
	Source  `yaml:",inline"`
	Patches *Source `yaml:"patches"`
}

type varsEntry struct {
	Source      `yaml:",inline"`
	Context     string  `yaml:"context"`
	ContextFrom *Source `yaml:"contextFrom"`
}

type pushedEntry struct {
	Source `yaml:",inline"`
	Image  string `yaml:"image"`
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
	if err := doc.Decode(&file, "vars", "name", "git", "ref", "context"); err != nil {
		return Sources{}, err
	}
	if err := file.check(doc); err != nil {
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
		sources.Pushed.image = f.Pushed.Image
	}
	return sources
}
